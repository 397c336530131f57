//! Opening and closing a session, which is the same with a window and without.

use super::audio::NativeAudio;
use super::disk::Disk;
use super::files::{
    cannot_write, data_folder, folder_of, is_among_saves, prepare_outputs, save_numbered,
};
use super::{relaunch, say, signals};
use crate::Outcome;
use crate::flags::Flags;
use crate::load::SongFile;
use crate::saves::{Keeper, MAX_FILE_BYTES, Replay, Shelf, Stored};
use crate::session::{Handover, HostParts, Launcher, Session, Surroundings, WriteLog};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

/// Opens the files that the flags name, and makes the session.
pub(super) fn open_session(
    launcher: Launcher,
    flags: Flags,
    handover: Option<Handover>,
    audio: NativeAudio,
) -> Outcome<Session> {
    let game_name = &launcher.info.name;
    let mut replay = None;
    let mut surroundings = Surroundings::default();
    if handover.is_some() {
        surroundings.handover = handover;
    } else if let Some(path) = &flags.replay {
        replay = Some(read_replay(path, game_name)?);
        surroundings.is_replay_own = is_among_saves(path, &flags, &launcher.info);
    }
    prepare_outputs(&flags)?;
    let write_log = match &flags.log {
        Some(path) => create_log(path.clone())?,
        None => Box::new(|_: &_| Ok(())),
    };
    let mut shelf: Option<Box<dyn Shelf>> = None;
    if let Some(folder) = data_folder(&flags, &launcher.info) {
        shelf = Some(Box::new(Disk(folder)));
    }
    let song_path = flags.song.clone();

    let parts = HostParts {
        flags,
        audio: Box::new(audio),
        shelf,
        write_log,
        replay,
        surroundings,
        song: song_path.map(SongFile::on_disk),
        // The standard library seeds its hashers from the system's RNG.
        entropy: RandomState::new().hash_one(0),
    };
    Session::new(launcher, parts)
}

fn read_replay(path: &Path, game_name: &str) -> Outcome<Replay> {
    let file_name = path.display().to_string();
    if Replay::is_link(&file_name) && !path.exists() {
        return Replay::open_link(&file_name, game_name);
    }
    let bytes = SongFile::on_disk(path.to_owned())
        .read_at_most(MAX_FILE_BYTES)
        .map_err(|cause| format!("--replay: {file_name} cannot be read: {cause}."))?;
    Replay::open(&file_name, &bytes, game_name)
}

fn create_log(path: PathBuf) -> Outcome<WriteLog> {
    let file = match relaunch::is_relaunch() {
        true => File::options().append(true).create(true).open(&path),
        false => File::create(&path),
    };
    let mut file = file.map_err(|error| cannot_write("log", &path, error))?;
    Ok(Box::new(move |event| {
        // One unbuffered write for each line, so that another program can follow the log.
        let line = format!("{event}\n");
        file.write_all(line.as_bytes())
            .map_err(|error| cannot_write("log", &path, error))
    }))
}

/// Runs `play`, and then stores everything, whether it ends well, fails or panics.
///
/// A panic becomes an error that says where the recording of it has been saved.
pub(super) fn play_and_close(
    session: &mut Session,
    play: impl FnOnce(&mut Session) -> Outcome,
) -> Outcome {
    let outcome_or_panic = catch_unwind(AssertUnwindSafe(|| play(session)));
    // After a crash it is the game that was shown, even if that was a replay.
    let make_crashs_replay = session.replay_maker();
    session.close();
    let recorded = match &session.flags.record {
        Some(path) => save_recording(path, &session.replay_maker()()),
        None => Ok(()),
    };
    match outcome_or_panic {
        Ok(outcome) => outcome.and(recorded)?,
        Err(_panic) => return Err(report_crash(session, &make_crashs_replay().encode()?)),
    }
    match session.take_verification() {
        Some(handover) if !signals::has_come() => relaunch::verify(&handover),
        _ => Ok(()),
    }
}

/// Saves the file that `--record` names, with the same care as the player's saves.
fn save_recording(path: &Path, replay: &Replay) -> Outcome {
    let mut keeper = Keeper::new(Box::new(Disk(folder_of(path).to_owned())));
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let saved = keeper.replace(&file_name, replay);
    for trouble in &keeper.troubles {
        say(&trouble.detail);
    }
    saved.map_err(|trouble| format!("--record: {}", trouble.detail))
}

/// Saves the `recording` of a crash in the first folder that takes it. Returns what to tell the
/// player.
fn report_crash(session: &Session, recording: &str) -> String {
    let game_name = &session.shell.info.name;
    let stem = format!("{game_name}-crash");
    let folders = [
        data_folder(&session.flags, &session.shell.info),
        Some(std::env::temp_dir()),
    ];
    for folder in folders.into_iter().flatten() {
        if let Ok(path) = save_numbered(&folder, &stem, "json", recording.as_bytes()) {
            return format!(
                "the game has crashed. Its recording is {}; --replay shows how.",
                path.display()
            );
        }
    }
    "the game has crashed, and its recording could not be saved.".to_owned()
}
