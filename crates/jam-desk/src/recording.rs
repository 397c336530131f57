//! Looking into a recording of format 2, with none of the engine's code.

use crate::Value;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

/// What a test needs of a recording's file.
pub struct StoredRun {
    /// All but its inputs: `actions`, `start`, `origin` and `ticks`.
    pub head: Value,
    /// The name of each action that was pressed, in order.
    pub presses: Vec<String>,
}

impl StoredRun {
    /// Reads the `text` of a file.
    pub fn read(text: &str) -> Self {
        let file: Value = serde_json::from_str(text).unwrap();
        assert_eq!(file["format"], 2);
        let compressed = BASE64_URL_SAFE_NO_PAD.decode(file["packed"].as_str().unwrap());
        let bytes = miniz_oxide::inflate::decompress_to_vec_zlib(&compressed.unwrap()).unwrap();
        let parts: Vec<&[u8]> = bytes.splitn(3, |&byte| byte == b'\n').collect();
        let head = serde_json::from_slice::<Value>(parts[1]).unwrap()["recording"].take();
        let name_of = |action: usize| head["actions"][action].as_str().unwrap().to_owned();
        let presses = pressed_actions(parts[2]).into_iter().map(name_of).collect();
        Self { head, presses }
    }
}

/// jam-sim's `recording/packed.rs` describes these bytes.
fn pressed_actions(mut bytes: &[u8]) -> Vec<usize> {
    let skip_varint = |bytes: &mut &[u8]| while *bytes.split_off_first().unwrap() >= 0x80 {};
    let mut actions = Vec::new();
    while !bytes.is_empty() {
        skip_varint(&mut bytes);
        let tag = *bytes.split_off_first().unwrap();
        if tag & 7 == 0 {
            actions.push(bytes[0].into());
        }
        // How many varints follow, and then how many more bytes, by kind and form.
        let (varints, others) = match (tag & 7, tag >> 5) {
            (0 | 1 | 3, 0) => (2, 0),
            (0 | 1, 1) => (1, 8),
            (0..=2, _) => (1, 0),
            (3 | 4, _) => (0, 8),
            (5, _) => (1, 4),
            _ => (0, 0),
        };
        (0..varints).for_each(|_| skip_varint(&mut bytes));
        bytes = &bytes[others..];
    }
    actions
}
