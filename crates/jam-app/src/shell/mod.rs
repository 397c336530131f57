//! The engine's own screens, and the settings that they change: everything that is shown around
//! or over a game. They run on stream time, so they go on while the game is paused.
//!
//! There is one [`Shell`], and each file adds the methods for one part of it.
//!
//! | File | Part |
//! |---|---|
//! | `rows` | The plain types that describe a menu: pages, rows and widgets |
//! | `menu`, `menu_pointing` | How any page is worked by keys, and by the mouse and fingers |
//! | `layout`, `menu_drawing` | How any page is laid out and drawn |
//! | `pages` | Which rows each page has, and what they do |
//! | `calibration`, `controls_page`, `credits`, `replays_page`, `song_page` | The pages that are more than rows |
//! | `beat_editor` | Correcting the tempo of the player's own song |
//! | `settings` | Reading, changing and applying the player's settings |
//! | `overlay`, `count_in`, `messages`, `stats`, `build_news` | What else is drawn over the game |
//! | `typing`, `keyboard` | A text field, and the on-screen keyboard |
//! | `meters` | The levels and the spectrum that a view can read |
//! | `sounds` | The menu's blip and the metronome |

mod beat_editor;
mod build_news;
mod calibration;
mod controls_page;
mod count_in;
mod credits;
mod keyboard;
mod layout;
mod menu;
mod menu_drawing;
mod menu_pointing;
mod messages;
mod meters;
mod overlay;
mod pages;
mod replays_page;
mod rows;
mod settings;
mod song_page;
mod sounds;
mod stats;
mod typing;

pub(crate) use build_news::BuildNews;
pub(crate) use keyboard::KeyEffect;
pub(crate) use replays_page::ReplayChoice;
pub(crate) use rows::Page;
pub(crate) use typing::{FieldContent, Typing};

use crate::audio::{Audio, AudioStatus};
use crate::ghost::GhostRun;
use crate::input::Controls;
use crate::load::Loaded;
use crate::saves::Saves;
use crate::setup::Info;
use crate::ui::{Style, UiState};
use jam_clock::Seconds;
use jam_mixer::{AudioCue, Song};
use jam_sim::{SongInfo, StoredSave};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

/// Something that the player has chosen in a menu, and that the session must carry out.
pub(crate) enum Order {
    Resume,
    /// Resume, and tap the action with this index.
    Press(usize),
    /// Tell the rules the name of an option and the index of its new value.
    SetOption(&'static str, f64),
    /// Hand over the player's own song: its audio, what the rules know of it, and its file's path.
    PlaySong(Song, Box<SongInfo>, Option<String>),
    /// Give the rules the save as another copy of the game has changed it.
    SetSave(StoredSave),
    Watch(ReplayChoice),
    /// Enter or leave full screen.
    FullScreen(bool),
    Quit,
}

/// The state of the engine's screens, and what they need: the saves, the audio and the controls.
pub(crate) struct Shell {
    pub info: Info,
    pub saves: Saves,
    pub audio: Box<dyn Audio>,
    /// What `audio` reported at the start of this step.
    pub status: AudioStatus,
    pub controls: Controls,
    /// `None` unless a person is typing in one of the game's text fields.
    pub typing: Option<Typing>,
    pub meters: meters::ViewMeters,
    /// The stream time of this step.
    pub now: Seconds,
    /// The window's measures, and what is being pressed.
    pub ui: UiState,
    /// The session takes these, and carries them out.
    pub orders: Vec<Order>,
    /// An error in the game or its assets. It is shown until the assets change.
    pub mistake: Option<String>,
    /// Why each effect that could not be decoded could not, by the mixer's name for it.
    pub broken_effects: BTreeMap<String, String>,
    /// The effects that the mixer has. A broken one is among them if it was good before.
    pub loaded_effects: BTreeSet<String>,
    /// Whether something has changed since the last frame, so that a new one must be drawn.
    pub is_stale: bool,
    /// How much has loaded of each of the library's songs that is loading, by name.
    pub song_progress: BTreeMap<String, f32>,
    /// The earlier run that the live one races.
    pub ghost: Option<GhostRun>,
    /// Set when a window or a page opens its screen.
    pub is_software_rendered: Cell<bool>,
    /// Whether the pause menu offers replays.
    pub can_replay: bool,
    /// What `cargo xtask watch` has to say of the build.
    pub build_news: Option<BuildNews>,
    menu: menu::Menu,
    calibration: calibration::CalibrationPage,
    song_page: Option<song_page::SongPage>,
    /// The player's own song that the rules have, if its beat can be corrected.
    own_song: Option<song_page::SongInUse>,
    count_in: Option<count_in::CountIn>,
    messages: messages::Messages,
    stats: stats::Stats,
    /// Whether the host has said that the game cannot be seen, since the last step.
    was_unseen: bool,
    /// Whether the game is silent for that reason.
    is_muted: bool,
    /// The stream time of the last metronome click that has been scheduled.
    last_click: Seconds,
}

impl Shell {
    /// A shell with no page open, and with the stored settings applied.
    pub fn new(mut info: Info, saves: Saves, mut audio: Box<dyn Audio>) -> Self {
        sounds::add_to(&mut *audio);
        info.theme = info.theme.legible();
        let mut shell = Self {
            info,
            saves,
            audio,
            status: AudioStatus::default(),
            controls: Controls::default(),
            typing: None,
            meters: Default::default(),
            now: Seconds(0.0),
            ui: UiState::default(),
            orders: Vec::new(),
            mistake: None,
            broken_effects: BTreeMap::new(),
            loaded_effects: BTreeSet::new(),
            is_stale: true,
            song_progress: BTreeMap::new(),
            ghost: None,
            is_software_rendered: Cell::new(false),
            can_replay: false,
            build_news: None,
            menu: Default::default(),
            calibration: Default::default(),
            song_page: None,
            own_song: None,
            count_in: None,
            messages: Default::default(),
            stats: Default::default(),
            was_unseen: false,
            is_muted: false,
            last_click: Seconds(0.0),
        };
        shell.apply_volumes();
        shell.apply_bindings();
        shell
    }

    /// Moves on to stream time `now`, and follows any change of the audio device. Call it before
    /// the step's input.
    pub fn begin_step(&mut self, now: Seconds) {
        self.now = now;
        let status = self.audio.poll();
        let before = std::mem::replace(&mut self.status, status);

        // Each device has an offset of its own.
        if self.status.device != before.device {
            self.apply_sound_offset();
        }
        match (before.problem, self.status.problem.clone()) {
            (None, Some(problem)) => self.tell_no_sound(&problem),
            (Some(_), None) => self.withdraw_no_sound(),
            _ => {}
        }
    }

    /// Runs whatever changes with time. Call it after the step's input.
    pub fn update(&mut self) {
        self.follow_saves();
        self.age_notice();
        self.unmute_if_seen();
        self.update_count_in();
        self.ui.gate.update(self.now);
        self.update_menu();
        match self.page() {
            Some(Page::Calibration) => self.update_calibration(),
            Some(Page::Song) => self.update_song_page(),
            _ => {}
        }
    }

    /// The game's theme, on this screen.
    pub fn style(&self) -> Style {
        Style {
            theme: self.info.theme,
            metrics: self.ui.metrics,
        }
    }

    /// Hands buses, effects and songs to the mixer.
    pub fn add_audio(&mut self, loaded: Loaded) {
        for warning in &loaded.warnings {
            self.warn(warning);
        }
        for (name, fault) in loaded.broken_effects {
            self.warn(&fault);
            self.broken_effects.insert(name, fault);
        }
        if loaded.mix != self.meters.mix {
            self.meters.mix = loaded.mix.clone();
            self.audio.send(AudioCue::SetMix(Box::new(loaded.mix)));
        }
        for (name, effect) in loaded.effects {
            self.broken_effects.remove(&name);
            self.audio.add_effect(&name, effect);
            self.loaded_effects.insert(name);
        }
        for (name, song) in loaded.songs {
            self.audio.add_song(&name, song);
        }
    }

    /// Whether the shell would look the same in a new frame as in the last.
    pub fn is_still(&self) -> bool {
        let is_animated = matches!(self.page(), Some(Page::Calibration | Page::Song));
        !self.is_stale && !is_animated
    }
}
