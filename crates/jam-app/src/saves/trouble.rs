//! What can go wrong with a stored file, and how to say it to a player.

use std::io::{self, ErrorKind};

/// A fault of the storage. The game goes on in spite of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Trouble {
    /// For the screen: what it means for the player, with no path and no error code.
    pub words: String,
    /// For the terminal: which file it is, and the exact cause.
    pub detail: String,
}

/// In each of these, `things` is what a player calls the file's content, such as "settings", and
/// `location` is where the file is.
impl Trouble {
    pub(super) fn unreadable(things: &str, location: &str, cause: &str) -> Self {
        Self {
            words: format!("Your {things} cannot be loaded, and changes to them will not be kept."),
            detail: format!("{location} cannot be read ({cause}), and is left as it is."),
        }
    }

    pub(super) fn from_later_version(things: &str, location: &str) -> Self {
        Self {
            words: format!(
                "Your {things} come from a newer version of this game, \
                 so changes to them will not be kept."
            ),
            detail: format!(
                "{location} is from a later version of the game, and is left as it is."
            ),
        }
    }

    pub(super) fn set_aside(things: &str, location: &str, cause: &str, new_name: &str) -> Self {
        Self {
            words: format!("Some of your {things} were damaged, and have been set aside."),
            detail: format!(
                "{location} was damaged ({cause}), and has been set aside as {new_name}."
            ),
        }
    }

    pub(super) fn unsaved(things: &str, location: &str, error: &io::Error) -> Self {
        Self {
            words: unsaved_words(things, error),
            detail: format!("{location} cannot be saved: {error}."),
        }
    }

    pub(super) fn dropped_recording(location: &str) -> Self {
        Self {
            words: "A replay was removed, to make room for your scores and settings.".to_owned(),
            detail: format!("The storage was full, so {location} was removed."),
        }
    }

    pub(super) fn locked_out(things: &str, folder: &str, error: &io::Error) -> Self {
        Self {
            words: unsaved_words(things, error),
            detail: format!("Nothing can be saved in {folder}: {error}."),
        }
    }
}

fn unsaved_words(things: &str, error: &io::Error) -> String {
    let reason = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => ", because there is no room left",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            ", because saving is not allowed here"
        }
        ErrorKind::ResourceBusy => ", because another copy of the game is in the way",
        _ => "",
    };
    format!("Your {things} cannot be saved{reason}.")
}
