//! The files that flags name, and those that a game leaves in the player's folders.

use super::disk::Disk;
use super::sound::Sound;
use crate::Outcome;
use crate::flags::Flags;
use crate::load::SongFile;
use crate::saves::{Keeper, Replay, Shelf, Stored};
use crate::session::{Launcher, Parts, Picture, Session};
use glam::UVec2;
use jam_draw::{Image, Painter};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

pub(super) fn cannot_write(flag: &str, path: &Path, cause: impl std::fmt::Display) -> String {
    format!(
        "--{flag}: {} cannot be written: {cause}. Choose another place.",
        path.display()
    )
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn data_folder(flags: &Flags, game: &str) -> Option<PathBuf> {
    let usual = || {
        directories::ProjectDirs::from("", "", game).map(|folders| folders.data_dir().to_owned())
    };
    flags
        .data_dir
        .clone()
        .or_else(|| usual().filter(|_| !flags.headless))
}

/// Finds out now, and not after a long run, that a file cannot be written.
fn prepare_outputs(flags: &Flags) -> Outcome {
    let files = [
        ("screenshot", &flags.screenshot),
        ("poster", &flags.poster),
        ("record", &flags.record),
        ("wav", &flags.wav),
        ("log", &flags.log),
    ];
    for (flag, path) in files
        .into_iter()
        .filter_map(|(flag, path)| Some((flag, path.as_ref()?)))
    {
        let existed = path.symlink_metadata().is_ok();
        let opened = std::fs::create_dir_all(folder_of(path)).and_then(|()| {
            std::fs::File::options()
                .append(true)
                .create(true)
                .open(path)
        });
        opened.map_err(|error| cannot_write(flag, path, error))?;
        if !existed {
            let _ = std::fs::remove_file(path);
        }
    }
    flags.frames.iter().try_for_each(|folder| {
        std::fs::create_dir_all(folder).map_err(|error| cannot_write("frames", folder, error))
    })
}

pub(super) fn open_session(game: Launcher, flags: Flags, sound: Sound) -> Outcome<Session> {
    let name = game.info.name.clone();
    let replay = flags.replay.as_ref().map(|path| {
        let bytes = std::fs::read(path)
            .map_err(|error| format!("--replay: {} cannot be read: {error}.", path.display()))?;
        Replay::open(&path.display().to_string(), &bytes, &name)
    });
    let replay = replay.transpose()?;
    prepare_outputs(&flags)?;
    let log = flags
        .log
        .clone()
        .map(|path| match std::fs::File::create(&path) {
            Ok(file) => Ok((file, path)),
            Err(error) => Err(cannot_write("log", &path, error)),
        });
    let mut log = log.transpose()?;
    let write = move |event: &jam_sim::LogEvent| {
        log.iter_mut().try_for_each(|(file, path)| {
            file.write_all(format!("{event}\n").as_bytes())
                .map_err(|error| cannot_write("log", path, error))
        })
    };
    let parts = Parts {
        audio: Box::new(sound),
        shelf: data_folder(&flags, &name).map(|folder| Box::new(Disk(folder)) as Box<dyn Shelf>),
        log: Box::new(write),
        replay,
        song: flags
            .song
            .clone()
            .map(|path| SongFile { path, bytes: None }),
        entropy: RandomState::new().hash_one(0),
        flags,
    };
    Session::new(game, parts)
}

/// Runs `play`, and then stores everything, whether it ends well, fails or panics. A panic leaves its recording.
pub(super) fn guard(session: &mut Session, play: impl FnOnce(&mut Session) -> Outcome) -> Outcome {
    let outcome = catch_unwind(AssertUnwindSafe(|| play(session)));
    let replay = session.replay_maker();
    session.close();
    let recorded = session.flags.record.iter().try_for_each(|path| {
        let mut keeper = Keeper::new(Box::new(Disk(folder_of(path).to_owned())));
        let saved = keeper.replace(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            &replay(),
        );
        keeper.notices.iter().for_each(|notice| super::say(notice));
        saved.map_err(|message| format!("--record: {message}"))
    });
    let Ok(outcome) = outcome else {
        let (text, name) = (replay().encode()?, &session.shell.info.name);
        let mut folders = data_folder(&session.flags, name)
            .into_iter()
            .chain([std::env::temp_dir()]);
        return Err(
            match folders.find_map(|folder| {
                save_new(&folder, &format!("{name}-crash"), "json", text.as_bytes()).ok()
            }) {
                Some(path) => format!(
                    "the game has crashed. Its recording is {}; --replay shows how.",
                    path.display()
                ),
                None => "the game has crashed, and its recording could not be saved.".to_owned(),
            },
        );
    };
    outcome.and(recorded)
}

/// Saves under the first numbered name that is free.
fn save_new(folder: &Path, stem: &str, ending: &str, bytes: &[u8]) -> std::io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("{stem}-{number}.{ending}"));
        match std::fs::File::create_new(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
            file => return file?.write_all(bytes).map(|()| path),
        }
    }
}

/// Saves a picture that the player asked for, and tells them where.
pub(super) fn keep_picture(session: &mut Session, picture: Picture, image: Outcome<Image>) {
    let name = &session.shell.info.name;
    let pictures =
        directories::UserDirs::new().and_then(|folders| folders.picture_dir().map(Path::to_owned));
    let folder = pictures
        .filter(|_| session.flags.data_dir.is_none())
        .or(data_folder(&session.flags, name))
        .unwrap_or_default();
    let stem = picture.file_stem(name);
    let saved = image.and_then(|image| {
        save_new(&folder, &stem, "png", &image.to_png())
            .map_err(|error| format!("{}: {error}", folder.display()))
    });
    session.shell.tell(saved.map_or_else(
        |cause| format!("The picture could not be saved ({cause})."),
        |path| format!("Saved {}", path.display()),
    ));
}

fn save_picture(
    session: &mut Session,
    painter: &mut Painter,
    size: UVec2,
    flag: &str,
    path: &Path,
) -> Outcome {
    session.paint(
        painter,
        size,
        if flag == "poster" {
            Picture::Poster
        } else {
            Picture::Screenshot
        },
    );
    let image = painter
        .capture()
        .wait()
        .map_err(|error| error.to_string())?;
    std::fs::write(path, image.to_png()).map_err(|error| cannot_write(flag, path, error))
}

/// Saves frame `number`, if `--frames` asks for it.
pub(super) fn save_frame(
    session: &mut Session,
    painter: &mut Painter,
    size: UVec2,
    number: u64,
) -> Outcome {
    let path = session
        .flags
        .frames
        .as_ref()
        .map(|folder| folder.join(format!("{number:06}.png")));
    path.map_or(Ok(()), |path| {
        save_picture(session, painter, size, "frames", &path)
    })
}

/// Saves what `--screenshot` and `--poster` ask for.
pub(super) fn save_last_pictures(
    session: &mut Session,
    painter: &mut Painter,
    size: UVec2,
) -> Outcome {
    let wanted = [
        ("screenshot", session.flags.screenshot.clone()),
        ("poster", session.flags.poster.clone()),
    ];
    wanted.into_iter().try_for_each(|(flag, path)| {
        path.map_or(Ok(()), |path| {
            save_picture(session, painter, size, flag, &path)
        })
    })
}
