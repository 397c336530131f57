//! Flags from the page's address: `?seed=7&play` is `--seed=7 --play`.

use super::page;
use crate::Outcome;
use crate::flags::Flags;
use crate::setup::Info;
use serde::Deserialize;
use std::ffi::OsString;

/// The engine's flags that an address may give. It may also give any of the game's own.
const ENGINE_FLAGS: [&str; 7] = [
    "seed", "play", "autoplay", "seconds", "fps", "replay", "song",
];

#[derive(Deserialize)]
struct Parameter {
    name: String,
    /// Empty for a switch.
    value: String,
}

impl Parameter {
    fn is_flag_of(&self, info: &Info) -> bool {
        let name = self.name.as_str();
        ENGINE_FLAGS.contains(&name) || info.flags.iter().any(|flag| flag.name == name)
    }

    /// The parameter as it would be written on a command line.
    fn to_argument(&self) -> OsString {
        if self.value.is_empty() {
            format!("--{}", self.name).into()
        } else {
            format!("--{}={}", self.name, self.value).into()
        }
    }
}

/// The part of the page's address after the `?`.
pub(super) struct Address {
    parameters: Vec<Parameter>,
}

impl Address {
    pub fn read() -> Self {
        let parameters = serde_json::from_str(&page::query()).unwrap_or_default();
        Self { parameters }
    }

    pub fn has(&self, name: &str) -> bool {
        self.parameters
            .iter()
            .any(|parameter| parameter.name == name)
    }

    /// Sites that host games add parameters of their own, so unknown ones are ignored.
    pub fn flags(&self, info: &Info) -> Outcome<Flags> {
        let program_name = OsString::new();
        let mut arguments = vec![program_name];
        for parameter in &self.parameters {
            if parameter.is_flag_of(info) {
                arguments.push(parameter.to_argument());
            }
        }
        Flags::parse(info, arguments).map_err(|error| reword_for_address(&error))
    }
}

/// Keeps the first line of clap's message, "error: ...", and takes the dashes off its flags.
fn reword_for_address(error: &clap::Error) -> String {
    let text = error.to_string();
    let first_line = text.lines().next().unwrap_or_default();
    format!(
        "The page's address has an {}.",
        first_line.replace("--", "")
    )
}
