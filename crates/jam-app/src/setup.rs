//! What a game tells the engine about itself.

use crate::saves::slug;
use crate::{Assets, Bot, Game, Look};
use glam::UVec2;
use jam_clock::Seconds;
use jam_draw::Color;
use jam_sim::{Action, Control, Tuning, TuningFile};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The colours and the font of the engine's screens.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// The background of a menu.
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
    /// A theme with the given colours, and the built-in font `black`.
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
        let panel = Color::hex(0x262b48);
        let text = Color::hex(0xf2f0ff);
        let accent = Color::GOLD;
        let ink = Color::hex(0x0e1020);
        Self::new(panel, text, accent, ink)
    }
}

/// A command-line flag of a game's own. The rules read it with
/// [`Tick::option`](jam_sim::Tick::option).
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    /// The values that it takes, or `None` for a switch.
    pub(crate) range: Option<RangeInclusive<f64>>,
    pub(crate) default: f64,
}

impl Flag {
    /// The flag `--name`. The option is 1 if it is given, and 0 if not.
    pub fn switch(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            help,
            range: None,
            default: 0.0,
        }
    }

    /// The flag `--name X`, with `X` in `range`. The option is `X`, or else `default`.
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

/// One of a game's own options. See [`Setup::option`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    /// What the rules and the settings file call it.
    pub name: &'static str,
    /// What the menu calls it.
    pub label: &'static str,
    /// The first is the default.
    pub values: &'static [&'static str],
}

/// One of a game's actions, without its type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ActionInfo {
    pub name: &'static str,
    pub default_controls: &'static [Control],
}

/// A row that a game adds to the pause menu. See [`Setup::pause_item`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct PauseItem {
    pub label: &'static str,
    /// The index of the action that it presses.
    pub action: usize,
}

/// See [`Setup::best_sound`].
#[derive(Clone, Debug)]
pub(crate) struct BestSound {
    pub name: String,
    pub delay: Seconds,
}

/// The part of a [`Setup`] that does not depend on the game's types. Most fields are set by the
/// method of `Setup` that has the same name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Info {
    pub title: String,
    /// It is safe to use as a file's name.
    pub name: String,
    /// The rest of this crate knows an action by its index here.
    pub actions: Vec<ActionInfo>,
    pub assets: Option<Assets>,
    /// The paths of the songs' manifests.
    pub songs: Vec<String>,
    /// The one of `songs` that plays from launch.
    pub first_song: Option<String>,
    /// The folder of the songs that load on demand.
    pub library: Option<String>,
    pub own_library: bool,
    pub tuning: Option<TuningFile>,
    /// The game's own flags.
    pub flags: Vec<Flag>,
    /// The game's own options.
    pub choices: Vec<Choice>,
    pub pause_items: Vec<PauseItem>,
    pub theme: Theme,
    pub credits: String,
    pub count_in: bool,
    pub best_sound: Option<BestSound>,
    pub own_songs: bool,
    /// The poster's size in pixels, if the game has one.
    pub poster: Option<UVec2>,
    pub rules_version: u32,
    pub has_bot: bool,
}

impl Info {
    /// The default value of each of the game's own flags and options, by name.
    pub fn default_options(&self) -> BTreeMap<String, f64> {
        let mut options = BTreeMap::new();
        for flag in &self.flags {
            options.insert(flag.name.to_owned(), flag.default);
        }
        for choice in &self.choices {
            options.insert(choice.name.to_owned(), 0.0);
        }
        options
    }
}

/// What a game declares about itself: its title, assets, songs and options.
///
/// [`Game::setup`] builds one. Start with [`Setup::new`], and chain whichever methods you need.
#[doc(alias("config", "builder"))]
#[must_use]
pub struct Setup<G: Game> {
    pub(crate) info: Info,
    pub(crate) look: Option<Box<dyn Look<G>>>,
    pub(crate) bot: Option<Box<dyn Bot<G>>>,
}

impl<G: Game> Setup<G> {
    /// A game with `title` on its window.
    pub fn new(title: &str) -> Self {
        let actions = G::Action::BINDINGS.iter().map(|binding| ActionInfo {
            name: binding.name,
            default_controls: binding.controls,
        });
        let info = Info {
            title: title.to_owned(),
            name: slug(title),
            actions: actions.collect(),
            rules_version: 1,
            ..Info::default()
        };
        Self {
            info,
            look: None,
            bot: None,
        }
    }

    /// Names the folder of saves, and the game in its recordings. The default is made from the
    /// title, so set this before you change the title of a game that has been released.
    pub fn name(mut self, name: &str) -> Self {
        self.info.name = slug(name);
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
        for &manifest in manifests {
            self.info.songs.push(manifest.to_owned());
        }
        self
    }

    /// Lists the songs in a folder of the assets, for the rules to
    /// [load](jam_sim::Tick::load_song) when they need them. A song is a manifest, or an audio file
    /// that no manifest uses.
    #[doc(alias("song_select", "playlist"))]
    pub fn library(mut self, folder: &str) -> Self {
        self.info.library = Some(folder.to_owned());
        self
    }

    /// Lets the player add a folder of their own to the [library](jam_sim::Tick::library): by
    /// `--songs`, by dropping it on the window, or [on request](jam_sim::Request::ChooseFolder).
    pub fn own_library(mut self) -> Self {
        self.info.own_library = true;
        self
    }

    /// Reads a TOML file in the assets into a `T`, for [`Tick::tuning`](jam_sim::Tick::tuning).
    pub fn tuning<T: Tuning>(mut self, file: &str) -> Self {
        self.info.tuning = Some(TuningFile::new::<T>(file));
        self
    }

    /// Gives the game a [`Look`], for particles, a camera and other state that is only visual.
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

    /// Adds a row to the options menu, where the player chooses one of `values`. The first is the
    /// default. [`Tick::option`](jam_sim::Tick::option) takes `name`, and gives the index of the
    /// chosen value.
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

    /// Adds a row to the pause menu that resumes the game and presses `action`, say to give up or
    /// to restart. It is shown only during a run.
    pub fn pause_item(mut self, label: &'static str, action: G::Action) -> Self {
        let action = action.index();
        self.info.pause_items.push(PauseItem { label, action });
        self
    }

    /// Sets the colours and the font of the engine's screens, so that they match the game.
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

    /// Plays the effect `name`, `delay` after the end of each run that has set
    /// [a best](jam_sim::Tick::record_best). The rules cannot do that, since they never learn the
    /// bests. They can [cancel](jam_sim::Tick::cancel_scheduled) it, as when a new run starts.
    #[doc(alias = "fanfare")]
    pub fn best_sound(mut self, name: &str, delay: Seconds) -> Self {
        let name = name.to_owned();
        self.info.best_sound = Some(BestSound { name, delay });
        self
    }

    /// Lets the player bring a song: by `--song`, by dropping a file on the window, or
    /// [on request](jam_sim::Request::ChooseSong). The rules get it as
    /// [`OWN_SONG`](jam_sim::OWN_SONG).
    pub fn own_songs(mut self) -> Self {
        self.info.own_songs = true;
        self
    }

    /// Lets the player save [an image](Look::draw_poster) of `size` pixels: by `--poster`, or
    /// [on request](jam_sim::Request::SavePoster).
    pub fn poster(mut self, size: UVec2) -> Self {
        self.info.poster = Some(size);
        self
    }

    /// Sets the version of the rules, which is 1 by default. Raise it when they change. Replaying
    /// an older recording then warns that it may end differently.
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
