//! The system's clipboard. It has a thread of its own, since the program that owns the text may be
//! slow to hand it over.

use super::messages::ToGame;
use crate::input::{Edit, Event};
use std::sync::mpsc::{self, Sender};

pub(super) enum Errand {
    Copy(String),
    /// Copies the text, and then gives the notice.
    Share {
        text: String,
        news: String,
    },
    Paste,
}

/// Starts the thread. It sends the game what is pasted, and any trouble.
pub(super) fn spawn(to_game: Sender<ToGame>) -> Sender<Errand> {
    let (errands, queue) = mpsc::channel();
    std::thread::spawn(move || {
        // On X11, what has been copied is there only for as long as this is.
        let mut clipboard = arboard::Clipboard::new();
        for errand in queue {
            let answer = match &mut clipboard {
                Ok(clipboard) => run(clipboard, errand),
                Err(_) => Some(Event::Notice("The clipboard cannot be reached.".into())),
            };
            if let Some(event) = answer {
                let _ = to_game.send(ToGame::event_now(event));
            }
        }
    });
    errands
}

fn run(clipboard: &mut arboard::Clipboard, errand: Errand) -> Option<Event> {
    match errand {
        Errand::Copy(text) => {
            let has_failed = clipboard.set_text(text).is_err();
            has_failed.then(|| Event::Notice("That could not be copied.".into()))
        }
        Errand::Share { text, news } => {
            run(clipboard, Errand::Copy(text)).or(Some(Event::Notice(news)))
        }
        Errand::Paste => Some(match clipboard.get_text() {
            Ok(text) => Event::edit(Edit::Insert(text)),
            Err(_) => Event::Notice("There is no text to paste.".into()),
        }),
    }
}
