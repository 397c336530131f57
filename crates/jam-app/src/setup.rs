//! What a game tells the engine about itself.

use crate::{Assets, Bot, Game, Look};
use glam::UVec2;
use jam_draw::Color;
use jam_sim::{Action, Control, Tuning, TuningFile};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The colours and the font of the engine's screens.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// Panels.
    pub panel: Color,
    /// Text on a panel.
    pub text: Color,
    /// Headings and whatever is selected. Text on it has the panel's colour.
    pub accent: Color,
    /// The line around a panel, the shade over a paused game, and the loading screen.
    pub ink: Color,
    /// The font of headings.
    pub font: &'static str,
}

impl Theme {
    /// A theme with the given colours.
    pub const fn new(panel: Color, text: Color, accent: Color, ink: Color) -> Self {
        Self {
            panel,
            text,
            accent,
            ink,
            font: "black",
        }
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::new(
            Color::hex(0x262b48),
            Color::hex(0xf2f0ff),
            Color::GOLD,
            Color::hex(0x0e1020),
        )
    }
}

/// A command-line flag of a game's own. The rules read it with [`Tick::option`](jam_sim::Tick::option).
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    /// `None` for a switch.
    pub(crate) range: Option<RangeInclusive<f64>>,
    pub(crate) default: f64,
}

impl Flag {
    /// `--name`, which makes the option 1 and not 0.
    pub fn switch(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            help,
            range: None,
            default: 0.0,
        }
    }

    /// `--name X`, with `X` in `range`.
    pub fn number(
        name: &'static str,
        help: &'static str,
        range: RangeInclusive<f64>,
        default: f64,
    ) -> Self {
        Self {
            name,
            help,
            range: Some(range),
            default,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub name: &'static str,
    pub label: &'static str,
    pub values: &'static [&'static str],
}

/// The part of a [`Setup`] that does not depend on the game's types. Actions are their indices here.
#[derive(Clone, Debug, Default)]
pub(crate) struct Info {
    pub title: String,
    pub name: String,
    pub actions: Vec<(&'static str, &'static [Control])>,
    pub assets: Option<Assets>,
    pub songs: Vec<String>,
    pub first_song: Option<String>,
    pub tuning: Option<TuningFile>,
    pub flags: Vec<Flag>,
    pub choices: Vec<Choice>,
    pub pause_items: Vec<(&'static str, usize)>,
    pub theme: Theme,
    pub credits: String,
    pub count_in: bool,
    pub own_songs: bool,
    pub poster: Option<UVec2>,
    pub rules_version: u32,
    pub has_bot: bool,
}

impl Info {
    pub fn default_options(&self) -> BTreeMap<String, f64> {
        let flags = self
            .flags
            .iter()
            .map(|flag| (flag.name.to_owned(), flag.default));
        flags
            .chain(
                self.choices
                    .iter()
                    .map(|choice| (choice.name.to_owned(), 0.0)),
            )
            .collect()
    }
}

/// A game's title, assets and extras. Only the title is needed.
#[must_use]
pub struct Setup<G: Game> {
    pub(crate) info: Info,
    pub(crate) look: Option<Box<dyn Look<G>>>,
    pub(crate) bot: Option<Box<dyn Bot<G>>>,
}

impl<G: Game> Setup<G> {
    /// A game with `title` on its window.
    pub fn new(title: &str) -> Self {
        let actions = G::Action::BINDINGS
            .iter()
            .map(|binding| (binding.name, binding.controls))
            .collect();
        let info = Info {
            title: title.to_owned(),
            name: crate::saves::slug(title),
            actions,
            rules_version: 1,
            ..Info::default()
        };
        Self {
            info,
            look: None,
            bot: None,
        }
    }

    /// Names the folder of saves, and the game in its recordings. The default is made from the title, so set this
    /// before you change the title of a game that is out.
    pub fn name(mut self, name: &str) -> Self {
        self.info.name = crate::saves::slug(name);
        self
    }

    /// Sets the folder of sprites, fonts, sounds and songs: `assets!("assets")`.
    pub fn assets(mut self, assets: Assets) -> Self {
        self.info.assets = Some(assets);
        self
    }

    /// Loads a song, by its manifest's path in the assets, and plays it from time 0.
    pub fn song(mut self, manifest: &str) -> Self {
        self.info.first_song = Some(manifest.to_owned());
        self.songs(&[manifest])
    }

    /// Loads songs, for the rules to [play](jam_sim::Music::play).
    pub fn songs(mut self, manifests: &[&str]) -> Self {
        self.info
            .songs
            .extend(manifests.iter().map(|&manifest| manifest.to_owned()));
        self
    }

    /// Reads a TOML file in the assets into a `T`, for [`Tick::tuning`](jam_sim::Tick::tuning).
    pub fn tuning<T: Tuning>(mut self, file: &str) -> Self {
        self.info.tuning = Some(TuningFile::new::<T>(file));
        self
    }

    /// Gives the game a look.
    pub fn look(mut self, look: impl Look<G>) -> Self {
        self.look = Some(Box::new(look));
        self
    }

    /// Gives the game the bot that `--autoplay` uses.
    pub fn bot(mut self, bot: impl Bot<G>) -> Self {
        self.bot = Some(Box::new(bot));
        self.info.has_bot = true;
        self
    }

    /// Adds a command-line flag.
    pub fn flag(mut self, flag: Flag) -> Self {
        self.info.flags.push(flag);
        self
    }

    /// Adds a row to the options. [`Tick::option`](jam_sim::Tick::option) gives the index of the chosen value, and
    /// the first is the default.
    pub fn option(
        mut self,
        name: &'static str,
        label: &'static str,
        values: &'static [&'static str],
    ) -> Self {
        self.info.choices.push(Choice {
            name,
            label,
            values,
        });
        self
    }

    /// Adds a row to the pause menu during a run, which resumes and presses `action`: for giving up or restarting.
    pub fn pause_item(mut self, label: &'static str, action: G::Action) -> Self {
        self.info.pause_items.push((label, action.index()));
        self
    }

    /// Makes the engine's screens look part of the game.
    pub fn theme(mut self, theme: Theme) -> Self {
        self.info.theme = theme;
        self
    }

    /// Sets the text of the credits. The engine adds its own.
    pub fn credits(mut self, credits: &str) -> Self {
        self.info.credits = credits.to_owned();
        self
    }

    /// Counts three beats in when a paused run resumes.
    pub fn count_in(mut self) -> Self {
        self.info.count_in = true;
        self
    }

    /// Lets the player bring a song: by `--song`, by dropping a file on the window, or
    /// [on request](jam_sim::Request::ChooseSong). The rules get it as [`OWN_SONG`](jam_sim::OWN_SONG).
    pub fn own_songs(mut self) -> Self {
        self.info.own_songs = true;
        self
    }

    /// Lets the player save [a picture](Look::draw_poster) of `size` pixels: by `--poster`, or
    /// [on request](jam_sim::Request::SavePoster).
    pub fn poster(mut self, size: UVec2) -> Self {
        self.info.poster = Some(size);
        self
    }

    /// Numbers the rules, from 1. Raise it when they change, and older recordings say that they may end differently.
    pub fn rules_version(mut self, version: u32) -> Self {
        self.info.rules_version = version;
        self
    }
}

impl<G: Game> std::fmt::Debug for Setup<G> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.info.fmt(formatter)
    }
}
