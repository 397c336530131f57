//! Starting the program again, with a [`Handover`] in a file.

use super::files::save_numbered;
use crate::Outcome;
use crate::session::Handover;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

/// Names the file. `cargo xtask watch` sets it too.
const HANDOVER: &str = "JAM_HANDOVER";
/// Is set in any launch but the first, even one that has no handover.
const RELAUNCHED: &str = "JAM_RELAUNCHED";

/// What the launch before has left for this one, if anything.
pub(super) fn take_handover() -> Option<Handover> {
    let path = PathBuf::from(env::var_os(HANDOVER)?);
    let json = fs::read(&path).ok()?;
    // If the new rules crash, the next build is to get the same.
    if super::watched::handover_file() != Some(path.clone()) {
        let _ = fs::remove_file(path);
    }
    serde_json::from_slice(&json).ok()
}

/// Whether the program has started itself, and so should add to its log.
pub(super) fn is_relaunch() -> bool {
    env::var_os(RELAUNCHED).is_some()
}

/// Writes a handover to a new file, and returns that.
pub(super) fn write_handover(handover: &Handover) -> Outcome<PathBuf> {
    let stem = format!("jam-handover-{}", std::process::id());
    let folder = env::temp_dir();
    save_numbered(&folder, &stem, "json", handover.to_json().as_bytes())
        .map_err(|error| format!("{} cannot be written: {error}.", folder.display()))
}

/// This program with the same flags.
fn command(handover: Option<&Path>) -> Outcome<Command> {
    let program = env::current_exe().map_err(cannot_start)?;
    let mut command = Command::new(program);
    command.args(env::args_os().skip(1)).env(RELAUNCHED, "1");
    match handover {
        Some(path) => command.env(HANDOVER, path),
        None => command.env_remove(HANDOVER),
    };
    Ok(command)
}

fn cannot_start(error: std::io::Error) -> String {
    format!("the game cannot start itself again: {error}.")
}

/// Puts a new launch in this one's place. Whatever waits for this process waits for that.
pub(super) fn relaunch(handover: Option<&Path>) -> Outcome<ExitCode> {
    let mut command = command(handover)?;
    #[cfg(unix)]
    return Err(cannot_start(std::os::unix::process::CommandExt::exec(
        &mut command,
    )));
    #[cfg(not(unix))]
    match command.status().map_err(cannot_start)?.success() {
        true => Ok(ExitCode::SUCCESS),
        false => Ok(ExitCode::FAILURE),
    }
}

/// Has a second process play the recording of `--verify`. That names any tick which differs.
pub(super) fn verify(handover: &Handover) -> Outcome {
    let path = write_handover(handover)?;
    if !command(Some(&path))?
        .status()
        .map_err(cannot_start)?
        .success()
    {
        return Err("--verify: the second run of the rules has failed.".to_owned());
    }
    super::say("Verified: two runs of the rules agree in every tick.");
    Ok(())
}
