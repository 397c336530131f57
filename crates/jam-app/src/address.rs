//! Flags from a page's address: `?seed=7&play` is `--seed=7 --play`.

use crate::Outcome;
use crate::flags::Flags;
use crate::game_flags::FlagKind;
use crate::setup::Info;
use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;

/// The engine's flags that an address may give. It may also give any of the game's own.
const ENGINE_SWITCHES: [&str; 2] = ["play", "autoplay"];
const ENGINE_VALUES: [&str; 6] = ["seed", "seconds", "fps", "replay", "from", "song"];

/// The ways to write that a switch is on or off. A bare `?play` has the empty value.
const ON: [&str; 5] = ["", "1", "true", "yes", "on"];
const OFF: [&str; 4] = ["0", "false", "no", "off"];

/// The part of a page's address after the `?`: each parameter's value, by its name.
pub(crate) struct Address(pub BTreeMap<String, String>);

impl Address {
    /// Whether the switch `name` is given, and is on.
    pub fn is_on(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| is_among(value, &ON))
    }

    /// Sites that host games add parameters of their own, so unknown ones are ignored. An error is
    /// for a player who has followed a link, and knows of no command line.
    pub fn flags(&self, info: &Info) -> Outcome<Flags> {
        let mut arguments = Vec::new();
        for (name, value) in &self.0 {
            let refusal = |advice: &str| {
                format!("This game cannot use \"{name}={value}\" in its address.{advice}")
            };
            let argument = match kind_of(name, info) {
                None => continue,
                Some(Kind::Value) => format!("--{name}={value}"),
                Some(Kind::Switch) if is_among(value, &ON) => format!("--{name}"),
                Some(Kind::Switch) if is_among(value, &OFF) => continue,
                Some(Kind::Switch) => return Err(refusal(" Please use 1 or 0.")),
            };
            // Each is tried alone first, to know which one is at fault.
            let mut alone = vec![argument.clone()];
            if name == "from" && self.0.contains_key("replay") {
                alone.push("--replay=file".to_owned());
            }
            if let Err(error) = parse(info, &alone) {
                let advice = error.source().map(|advice| format!(" Please {advice}."));
                return Err(refusal(&advice.unwrap_or_default()));
            }
            arguments.push(argument);
        }
        // Of these flags, only `replay` conflicts with others.
        parse(info, &arguments).map_err(|_| {
            "A replay has its own seed and mode, so the address cannot choose them too.".to_owned()
        })
    }
}

enum Kind {
    Switch,
    Value,
}

/// What kind of flag `name` is, if it is one.
fn kind_of(name: &str, info: &Info) -> Option<Kind> {
    match info.flags.iter().find(|flag| flag.name == name) {
        Some(flag) if flag.kind == FlagKind::Switch => Some(Kind::Switch),
        Some(_) => Some(Kind::Value),
        None if ENGINE_SWITCHES.contains(&name) => Some(Kind::Switch),
        None if ENGINE_VALUES.contains(&name) => Some(Kind::Value),
        None => None,
    }
}

fn is_among(value: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(value))
}

fn parse(info: &Info, arguments: &[String]) -> Result<Flags, clap::Error> {
    let program_name = OsString::new();
    let arguments = arguments.iter().map(OsString::from);
    Flags::parse(info, std::iter::once(program_name).chain(arguments))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Flag;

    fn address(query: &str) -> Address {
        let mut parameters = BTreeMap::new();
        for parameter in query.split('&') {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            parameters.insert(name.to_owned(), value.to_owned());
        }
        Address(parameters)
    }

    /// The flags of a game that has the switch `zen`, the number `tips` and the text `level`.
    fn flags(query: &str) -> Outcome<Flags> {
        let zen = Flag::switch("zen", "");
        let tips = Flag::number("tips", "", 1.0..=256.0, 1.0);
        let info = Info {
            flags: vec![zen, tips, Flag::text("level", "", "first")],
            ..Info::default()
        };
        address(query).flags(&info)
    }

    #[test]
    fn a_switch_is_on_or_off_in_the_usual_spellings() {
        for query in ["play&zen", "play=1&zen=1", "play=True&zen=on&v=17"] {
            let flags = flags(query).unwrap();
            assert!(flags.play, "{query}");
            assert_eq!(flags.of_game.number("zen"), 1.0, "{query}");
        }
        let flags = flags("play=0&zen=false&seed=7&tips=3").unwrap();
        assert!(!flags.play);
        assert_eq!(flags.of_game.number("zen"), 0.0);
        assert_eq!(flags.of_game.number("tips"), 3.0);
        assert_eq!(flags.seed, Some(7));

        assert!(address("log=1").is_on("log"));
        assert!(!address("log=0").is_on("log"));
    }

    #[test]
    fn text_stays_text_even_if_it_looks_like_a_flag() {
        assert_eq!(flags("play").unwrap().of_game.text("level"), "first");

        let flags = flags("level=--autoplay é").unwrap();
        assert_eq!(flags.of_game.text("level"), "--autoplay é");
        assert!(!flags.autoplay);
    }

    #[test]
    fn a_bad_parameter_is_named_with_what_would_do() {
        let cases = [
            ("seed=many", " Please use a whole number from 0 up."),
            ("seed=", " Please use a whole number from 0 up."),
            ("tips=0", " Please use a number from 1 to 256."),
            ("zen=maybe", " Please use 1 or 0."),
            // This game has no bot, and takes no songs.
            ("autoplay=1", ""),
            ("song=a.ogg", ""),
        ];
        for (bad, advice) in cases {
            let expected = format!("This game cannot use \"{bad}\" in its address.{advice}");
            assert_eq!(flags(&format!("fps=30&{bad}")).unwrap_err(), expected);
        }
        let conflict = flags("replay=a.json&seed=1").unwrap_err();
        assert!(conflict.starts_with("A replay has its own seed"));
    }
}
