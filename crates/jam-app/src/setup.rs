//! What a game tells the engine about itself.

use crate::makers::Makers;
use crate::saves::slug;
use crate::{Assets, Bot, Flag, FlagValues, Game, Look, Outcome};
use glam::UVec2;
use jam_clock::Seconds;
use jam_draw::Color;
use jam_draw::jam_trail::Style;
use jam_sim::{Action, Control, SaveData, SaveType, Tuning, TuningFile};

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

/// One player's part of the keyboard, without the actions' type.
#[derive(Clone, Debug)]
pub(crate) struct PartInfo {
    pub name: &'static str,
    /// Each key with the index of its action.
    pub default_keys: Vec<(usize, Control)>,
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
    /// It is safe to use in a file's name.
    pub id: Option<String>,
    pub keeps_saves_from_before_id: bool,
    /// The rest of this crate knows an action by its index here.
    pub actions: Vec<ActionInfo>,
    pub keyboard_parts: Vec<PartInfo>,
    pub assets: Option<Assets>,
    /// The paths of the songs' manifests.
    pub songs: Vec<String>,
    /// The one of `songs` that plays from launch.
    pub first_song: Option<String>,
    /// The folder of the songs that load on demand.
    pub library: Option<String>,
    pub own_library: bool,
    /// Each has a type of its own.
    pub tunings: Vec<TuningFile>,
    pub save: Option<SaveType>,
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
    /// The resolution that the game is drawn at, if that is fixed.
    pub pixel_art: Option<UVec2>,
    pub trail_styles: Vec<Style>,
    pub has_no_effects: bool,
    pub rules_version: u32,
    /// Where the game's web page is, for links.
    pub web_address: Option<String>,
    pub has_bot: bool,
    /// Whether any of this depends on the flags.
    pub reads_flags: bool,
    /// What is wrong with the setup, though the game can run.
    pub warnings: Vec<String>,
}

impl Info {
    /// What sets the game's storage apart from that of others.
    pub fn storage_name(&self) -> String {
        match &self.id {
            Some(id) => format!("{}-{id}", self.name),
            None => self.name.clone(),
        }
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
    pub(crate) makers: Makers<G>,
    /// What is to be set up once the flags are known, in order.
    later_steps: Vec<fn(Self, &FlagValues) -> Self>,
}

impl<G: Game> Setup<G> {
    /// A game with `title` on its window.
    pub fn new(title: &str) -> Self {
        let actions = G::Action::BINDINGS.iter().map(|binding| ActionInfo {
            name: binding.name,
            default_controls: binding.controls,
        });
        let keyboard_parts = G::Action::KEYBOARD_PARTS.iter().map(|part| {
            let keys = part.keys.iter().map(|&(action, key)| (action.index(), key));
            PartInfo {
                name: part.name,
                default_keys: keys.collect(),
            }
        });
        let info = Info {
            title: title.to_owned(),
            name: slug(title),
            actions: actions.collect(),
            keyboard_parts: keyboard_parts.collect(),
            rules_version: 1,
            ..Info::default()
        };
        Self {
            info,
            look: None,
            bot: None,
            makers: Makers::default(),
            later_steps: Vec::new(),
        }
    }

    /// The game's whole setup, for a launch with these `flags`.
    pub(crate) fn of_launch(flags: &FlagValues) -> Outcome<Self> {
        let mut setup = G::setup();
        let before = setup.info.clone();
        while !setup.later_steps.is_empty() {
            let step = setup.later_steps.remove(0);
            setup = step(setup, flags);
        }
        // The window and the storage are open by now, and the command line has been read.
        let after = &setup.info;
        let is_same_game =
            after.title == before.title && after.storage_name() == before.storage_name();
        if !is_same_game || after.flags != before.flags {
            return Err("`with_flags` cannot change a game's title, name, id or flags.".to_owned());
        }
        Ok(setup)
    }

    /// Names the folder of saves, and the game in its recordings. The default is made from the
    /// title, so set this before you change the title of a game that has been released.
    pub fn name(mut self, name: &str) -> Self {
        self.info.name = slug(name);
        self
    }

    /// Gives the game storage of its own, even beside another of the same name. All the games on
    /// itch.io share a browser's storage, so every game needs one. Make up eight random letters and
    /// digits, and never change them.
    ///
    /// If the game has players already, add
    /// [`keep_saves_from_before_id`](Self::keep_saves_from_before_id).
    pub fn id(mut self, id: &str) -> Self {
        // jam-ship looks for this text in the wasm, and warns of a game that has no id.
        #[cfg(target_arch = "wasm32")]
        std::hint::black_box("jam-game-has-id");
        self.info.id = Some(slug(id));
        self
    }

    /// Keeps what players stored while the game had no [`id`](Self::id). In a browser it is copied
    /// to the game's own storage once. On a desktop the game stays in its folder.
    pub fn keep_saves_from_before_id(mut self) -> Self {
        self.info.keeps_saves_from_before_id = true;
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
    /// A game can have several, each of another type.
    pub fn tuning<T: Tuning>(mut self, file: &str) -> Self {
        let file = TuningFile::new::<T>(file);
        let mut tunings = self.info.tunings.iter_mut();
        match tunings.find(|other| other.has_type_of(&file)) {
            None => self.info.tunings.push(file),
            Some(other) => {
                self.info.warnings.push(format!(
                    "{} is not used, because {} is read into the same type. Give each a type \
                     of its own, or read them with `tick.data()`.",
                    other.name(),
                    file.name()
                ));
                *other = file;
            }
        }
        self
    }

    /// Keeps a `T` from one launch to the next, for [`Tick::save`](jam_sim::Tick::save).
    pub fn save<T: SaveData>(mut self) -> Self {
        if self.info.save.replace(SaveType::of::<T>()).is_some() {
            let warning = "a game has one save, so only the last `save` of its setup counts.";
            self.info.warnings.push(warning.to_owned());
        }
        self
    }

    /// Gives the game a [`Look`], for particles, a camera and other state that is only visual.
    pub fn look(mut self, look: impl Look<G>) -> Self {
        self.look = Some(Box::new(look));
        self.makers.clone_look = None;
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

    /// Goes on with the setup once the [flags](Self::flag) have been read, so that they can choose
    /// its assets, songs, tuning, look or bot.
    ///
    /// ```
    /// # use jam_app::{Flag, Game, Setup};
    /// # fn setup<G: Game>() -> Setup<G> {
    /// Setup::new("Pulse")
    ///     .flag(Flag::text("track", "The song to play", "intro.toml"))
    ///     .with_flags(|setup, flags| setup.song(flags.text("track")))
    /// # }
    /// ```
    pub fn with_flags(mut self, go_on: fn(Self, &FlagValues) -> Self) -> Self {
        self.later_steps.push(go_on);
        self.info.reads_flags = true;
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

    /// Draws the game on an image of `resolution` pixels, enlarged by a whole number. See
    /// [`Canvas::begin_pixel_art`](jam_draw::Canvas::begin_pixel_art).
    ///
    /// The rules get the pointer in that image's screen space. Widgets and menus stay sharp.
    #[doc(alias("resolution", "low_resolution", "integer_scaling"))]
    pub fn pixel_art(mut self, resolution: UVec2) -> Self {
        self.info.pixel_art = Some(resolution);
        self
    }

    /// Compiles the shaders for trails in a `Material` while the game loads, so that the first such
    /// trail does not stall a frame. Its numbers and colours do not matter. For a width in WGSL of
    /// your own, give a whole `Style`.
    #[doc(alias("precompile", "warm_up"))]
    pub fn trail_style(mut self, style: impl Into<Style>) -> Self {
        self.info.trail_styles.push(style.into());
        self
    }

    /// Says that the game draws no effects, flashes or layers, so that it starts sooner: their
    /// shaders are then not compiled while it loads. Any that it does draw still work, but stall
    /// their first frame.
    pub fn without_effects(mut self) -> Self {
        self.info.has_no_effects = true;
        self
    }

    /// Says where the game's web page is, so that its desktop builds can make links to it. In a
    /// browser a link leads to the page that it was made on.
    #[doc(alias("url", "link"))]
    pub fn web_address(mut self, address: &str) -> Self {
        self.info.web_address = Some(address.to_owned());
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
