//! Keeping settings, bests and recordings in the browser's local storage.

use super::page;
use crate::saves::{Shelf, copy_once, is_recording};
use crate::setup::Info;
use std::io::{self, ErrorKind};
use wasm_bindgen::JsValue;

/// How many characters a recording must leave free. All the games on itch.io share a few million.
const SPARE_ROOM: usize = 100_000;

pub(super) struct LocalStorage {
    /// Every key starts with this, because all the games on one site share their storage.
    prefix: String,
}

impl LocalStorage {
    /// The storage of the game that `info` describes.
    pub fn of(info: &Info) -> Self {
        let own = Self {
            prefix: info.storage_name(),
        };
        let before_id = Self {
            prefix: info.name.clone(),
        };
        // With no room for a copy the game stays where it was, and tries again at its next launch.
        if info.keeps_saves_from_before_id && copy_once(&before_id, &own).is_err() {
            return before_id;
        }
        own
    }

    fn key_of(&self, file_name: &str) -> String {
        format!("{}/{file_name}", self.prefix)
    }
}

/// Converts the name of the exception that `page.js` has met.
fn to_io_error(name: JsValue) -> io::Error {
    if name == "QuotaExceededError" {
        io::Error::new(ErrorKind::StorageFull, "its storage is full")
    } else {
        io::Error::new(ErrorKind::PermissionDenied, "it denies this page storage")
    }
}

impl Shelf for LocalStorage {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match page::read_item(&self.key_of(name)) {
            Ok(text) => Ok(text.map(String::into_bytes)),
            // Where storage is denied, nothing has been stored. The player is told of that only
            // when something cannot be saved.
            Err(_) => Ok(None),
        }
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        let spare = if is_recording(name) { SPARE_ROOM } else { 0 };
        page::write_item_leaving(&self.key_of(name), text, spare).map_err(to_io_error)
    }

    /// The last run goes first, then the ghosts, and then the best runs.
    fn drop_a_recording(&self) -> Option<String> {
        let names = page::list_items(&self.key_of(""));
        // That is the reverse of their names' order.
        let name = names.into_iter().filter(|name| is_recording(name)).max()?;
        page::write_item(&self.key_of(&name), None).ok()?;
        Some(name)
    }

    fn rename(&self, name: &str, to: &str) -> io::Result<()> {
        let old_key = self.key_of(name);
        let text = page::read_item(&old_key).map_err(to_io_error)?;
        page::write_item(&self.key_of(to), text.as_deref()).map_err(to_io_error)?;
        page::write_item(&old_key, None).map_err(to_io_error)
    }

    /// Local storage has no lock. A sync takes a moment, and a player changes things in one tab at
    /// a time. So this only finds out whether storage is allowed.
    fn lock(&self) -> io::Result<Box<dyn std::any::Any>> {
        page::read_item(&self.prefix).map_err(to_io_error)?;
        Ok(Box::new(()))
    }

    /// The empty name stands for the storage as a whole.
    fn locate(&self, name: &str) -> String {
        if name.is_empty() {
            "this browser".to_owned()
        } else {
            format!("{name} in this browser")
        }
    }
}
