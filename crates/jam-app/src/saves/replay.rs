//! A recording as a file or a link.
//!
//! Format 1 is a [`Replay`] as JSON. Format 2 is a short JSON [`Envelope`] around a *packed* text,
//! which a link holds too. That text is base64url of zlib of: a [`Replay`] with no recording as one
//! line of JSON, and then the bytes of [`Recording::pack`].
//!
//! Players keep these files, so **no name or meaning here may change**.

use super::formats::{Stored, Syntax, Unusable, Version};
use crate::Outcome;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jam_sim::Recording;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The format that is written, and the latest that can be read.
const FORMAT: u32 = 2;
/// Twelve hours with a mouse, in format 1.
pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_UNPACKED_BYTES: usize = 32 << 20;
/// zlib's usual level.
const COMPRESSION: u8 = 6;
/// What follows a page's address in a link. Then come the format, a dot, and the packed text.
const LINK_MARK: &str = "#replay=";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Replay {
    /// The game's [name](crate::Setup::name).
    pub game: String,
    /// The game's [rules version](crate::Setup::rules_version) when it was recorded.
    pub rules_version: u32,
    /// The tick from which it is shown. Any ticks before are run without drawing.
    pub shown_from: u64,
    /// Where the player's own song was, if there was one.
    pub song_path: Option<String>,
    /// The game's own songs whose notes are left out, each with the fingerprint of those.
    #[serde(default)]
    pub charts: BTreeMap<String, u64>,
    /// The course and the score of a run that [raced](jam_sim::Tick::race).
    #[serde(default)]
    pub race: Option<(String, f64)>,
    #[serde(default, skip_serializing)]
    pub recording: Recording,
}

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: u32,
    /// For a person who opens the file. The packed text has it too.
    game: String,
    packed: String,
}

fn damaged(cause: impl Into<String>) -> Unusable {
    let cause = cause.into();
    Unusable::Damaged { cause }
}

impl Replay {
    /// Reads a recording, and checks that it is one of `game`. `file` names it in errors.
    pub fn open(file: &str, bytes: &[u8], game: &str) -> Outcome<Self> {
        Self::checked(Self::decode(bytes), file, game)
    }

    /// Whether `text` is meant as a link, and not as a file's name.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn is_link(text: &str) -> bool {
        text.contains(LINK_MARK)
    }

    /// The same as [`open`](Self::open), for a link.
    pub fn open_link(link: &str, game: &str) -> Outcome<Self> {
        let (_, payload) = link.split_once(LINK_MARK).unwrap_or_default();
        let (format, rest) = payload.split_once('.').unwrap_or_default();
        // A mail may have broken it into lines, and a sentence may go on after it.
        let is_digit = |letter: &char| letter.is_ascii_alphanumeric() || "-_".contains(*letter);
        let letters = rest.chars().filter(|letter| !letter.is_whitespace());
        let packed: String = letters.take_while(is_digit).collect();
        let replay = match format.parse() {
            Ok(FORMAT) => Self::unpack(&packed),
            Ok(later) if later > FORMAT => Err(Unusable::FromLaterVersion),
            _ => Err(damaged("it has no format")),
        };
        Self::checked(replay, "This link", game)
    }

    /// A link that plays it on the page at `address`.
    pub fn link(&self, address: &str) -> String {
        format!("{address}{LINK_MARK}{FORMAT}.{}", self.pack())
    }

    /// A copy for someone else, which does not tell where the player's files are.
    pub fn for_sharing(&self) -> Self {
        let mut shared = self.clone();
        shared.song_path.iter_mut().for_each(String::clear);
        shared.recording.forget_folder();
        shared
    }

    /// How many ticks have run when it is first shown. A game is never drawn before its first.
    pub fn first_shown_tick(&self) -> u64 {
        let recording = &self.recording;
        let wanted = self.shown_from.min(recording.ticks());
        wanted.max(recording.first_tick())
    }

    fn checked(decoded: Result<Self, Unusable>, file: &str, game: &str) -> Outcome<Self> {
        let within_limits = |replay: Self| {
            replay.recording.check_limits().map_err(damaged)?;
            Ok(replay)
        };
        match decoded.and_then(within_limits) {
            Ok(replay) if replay.game == game => Ok(replay),
            Ok(replay) => Err(format!(
                "{file} is a recording of {:.40}, not of {game}. Play it there.",
                replay.game
            )),
            Err(Unusable::FromLaterVersion) => Err(format!(
                "{file} was recorded by a later version. Update the game to play it."
            )),
            Err(Unusable::Damaged { cause }) => Err(format!(
                "{file} is damaged, or is not a recording ({cause:.200})."
            )),
        }
    }

    fn pack(&self) -> String {
        let mut bytes = serde_json::to_vec(self).expect("its keys are strings");
        bytes.push(b'\n');
        bytes.extend(self.recording.clone().pack());
        let compressed = miniz_oxide::deflate::compress_to_vec_zlib(&bytes, COMPRESSION);
        BASE64_URL_SAFE_NO_PAD.encode(compressed)
    }

    fn unpack(packed: &str) -> Result<Self, Unusable> {
        const BROKEN: &str = "a part of it is missing or changed";
        let compressed = BASE64_URL_SAFE_NO_PAD.decode(packed);
        let compressed = compressed.map_err(|_| damaged(BROKEN))?;
        let bytes = decompress_to_vec_zlib_with_limit(&compressed, MAX_UNPACKED_BYTES);
        let bytes = bytes.map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => damaged("it unpacks to over 32 MB"),
            _ => damaged(BROKEN),
        })?;
        let line_end = bytes.iter().position(|&byte| byte == b'\n');
        let (line, body) = bytes.split_at(line_end.ok_or_else(|| damaged(BROKEN))? + 1);
        Ok(Self {
            recording: Recording::unpack(body).map_err(damaged)?,
            ..Syntax::Json.parse(line)?
        })
    }
}

impl Stored for Replay {
    const THINGS: &str = "replays";
    const SYNTAX: Syntax = Syntax::Json;

    fn encode(&self) -> Outcome<String> {
        Self::SYNTAX.write(&Envelope {
            format: FORMAT,
            game: self.game.clone(),
            packed: self.pack(),
        })
    }

    fn decode(bytes: &[u8]) -> Result<Self, Unusable> {
        let version: Version = Self::SYNTAX.parse(bytes)?;
        match version.format {
            FORMAT => Self::unpack(&Self::SYNTAX.parse::<Envelope>(bytes)?.packed),
            later if later > FORMAT => Err(Unusable::FromLaterVersion),
            _ => match Self::SYNTAX.parse::<Self>(bytes)? {
                replay if replay.recording == Recording::default() => {
                    Err(damaged("missing field `recording`"))
                }
                replay => Ok(replay),
            },
        }
    }
}
