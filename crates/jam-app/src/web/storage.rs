//! Stored files in the browser's local storage.

use super::page;
use crate::saves::Shelf;
use std::io;
use wasm_bindgen::JsValue;

/// Holds the game's name, since a host's games share one origin.
pub(super) struct Storage(pub String);

fn denied(cause: JsValue) -> io::Error {
    io::Error::other(cause.as_string().unwrap_or_default())
}

impl Storage {
    fn key(&self, name: &str) -> String {
        format!("{}/{name}", self.0)
    }
}

impl Shelf for Storage {
    /// Where storage is denied there is nothing to read. The player is told when something cannot be saved.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(page::read_item(&self.key(name))
            .unwrap_or_default()
            .map(String::into_bytes))
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        page::write_item(&self.key(name), Some(text)).map_err(denied)
    }

    fn rename(&self, name: &str, to: &str) -> io::Result<()> {
        let text = page::read_item(&self.key(name)).map_err(denied)?;
        page::write_item(&self.key(to), text.as_deref())
            .and_then(|()| page::write_item(&self.key(name), None))
            .map_err(denied)
    }

    /// A page's calls are not interleaved with another's, so this only finds out whether storage is allowed.
    fn lock(&self) -> io::Result<Box<dyn std::any::Any>> {
        page::read_item(&self.0).map_err(denied)?;
        Ok(Box::new(()))
    }

    fn locate(&self, name: &str) -> String {
        if name.is_empty() {
            "this browser".to_owned()
        } else {
            format!("{name} in this browser")
        }
    }
}
