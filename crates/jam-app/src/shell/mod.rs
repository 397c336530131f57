//! The engine's own screens, and the settings that they change. They run on stream time, so they go on in a pause.

mod calibration;
mod inside;
mod menu;
mod overlay;
mod pages;
mod song_page;
mod sounds;

pub(crate) use pages::Page;

use crate::audio::{Audio, AudioStatus};
use crate::input::Controls;
use crate::load::Loaded;
use crate::saves::Saves;
use crate::setup::{Choice, Info};
use glam::{Vec2, vec2};
use jam_clock::Seconds;
use jam_draw::{Camera, Rect};
use jam_mixer::{Song, Volume};
use jam_sim::{AudioCue, Control, SongInfo};
use std::collections::BTreeSet;

/// The music's gain at full volume, which leaves room for the effects.
const MUSIC_GAIN: f32 = 0.7;
/// The largest offsets of the sound and of the picture, in ms.
const MAX_SOUND_OFFSET: i32 = 1000;
const MAX_PICTURE_OFFSET: i32 = 250;

/// How the notice starts that goes as soon as sound is back.
const NO_SOUND: &str = "No sound";

/// What the player has chosen that the session must carry out.
pub(crate) enum Order {
    Resume,
    /// Resume, and tap this action.
    Press(usize),
    SetOption(&'static str, f64),
    /// With the path of its file.
    PlaySong(Song, Box<SongInfo>, Option<String>),
    FullScreen(bool),
    Quit,
}

pub(crate) struct Shell {
    pub info: Info,
    pub saves: Saves,
    pub audio: Box<dyn Audio>,
    pub status: AudioStatus,
    pub controls: Controls,
    /// Stream time.
    pub now: Seconds,
    /// These two are in screen space.
    pub screen: Rect,
    pub pointer: Vec2,
    pub orders: Vec<Order>,
    /// A fault in the game or its assets, shown until they change.
    pub mistake: Option<String>,
    /// Whether something has changed since the last frame.
    pub is_stale: bool,
    menu: menu::Menu,
    calibrating: calibration::Calibrating,
    song: Option<song_page::SongPage>,
    inside: inside::Inside,
    /// The first click of a count-in, and the length of its beats.
    count_in: Option<(Seconds, Seconds)>,
    /// Each with the time at which it goes.
    toasts: Vec<(String, Seconds)>,
    /// Notices and mistakes that have been given, and are not repeated.
    told: BTreeSet<String>,
    /// The last metronome click that has been scheduled.
    clicked_to: Seconds,
}

impl Shell {
    pub fn new(info: Info, saves: Saves, mut audio: Box<dyn Audio>) -> Self {
        sounds::add_to(&mut *audio);
        let mut shell = Self {
            info,
            saves,
            audio,
            status: AudioStatus::default(),
            controls: Controls::default(),
            now: Seconds(0.0),
            screen: Camera::SCREEN.visible(vec2(16.0, 9.0)),
            pointer: Vec2::ZERO,
            orders: Vec::new(),
            mistake: None,
            is_stale: true,
            menu: Default::default(),
            calibrating: Default::default(),
            song: None,
            inside: Default::default(),
            count_in: None,
            toasts: Vec::new(),
            told: BTreeSet::new(),
            clicked_to: Seconds(0.0),
        };
        shell.apply_volumes();
        shell.apply_bindings();
        shell
    }

    pub fn begin_step(&mut self, now: Seconds) {
        self.now = now;
        let status = self.audio.poll();
        let old = std::mem::replace(&mut self.status, status);
        if self.status.device != old.device {
            self.audio
                .set_sound_offset(Seconds::from_millis(self.sound_offset_ms().into()));
        }
        match (&self.status.problem, old.problem) {
            (Some(problem), None) => self.tell(format!(
                "{NO_SOUND} ({problem}). The game plays on, and sound returns with a device."
            )),
            (None, Some(_)) => self
                .toasts
                .iter_mut()
                .filter(|toast| toast.0.starts_with(NO_SOUND))
                .for_each(|toast| toast.1 = now),
            _ => {}
        }
    }

    pub fn update(&mut self) {
        self.take_notices();
        self.is_stale |= self
            .toasts
            .extract_if(.., |toast| toast.1 < self.now)
            .count()
            > 0;
        self.count_in
            .take_if(|&mut (first, length)| self.now > first + length * 3.0);
        match self.page() {
            Some(Page::Calibration) => self.update_calibration(),
            Some(Page::Song) => self.update_song(),
            _ => {}
        }
    }

    pub fn take_notices(&mut self) {
        for notice in self.saves.take_notices() {
            if self.told.insert(notice.clone()) {
                self.tell(notice);
            }
        }
    }

    /// Says something on screen for a while, and on the terminal.
    pub fn tell(&mut self, message: String) {
        crate::host::say(&message);
        let until = self.now + Seconds(3.0 + message.len() as f64 / 25.0);
        self.toasts.drain(..self.toasts.len().saturating_sub(2));
        self.toasts.push((message, until));
        self.is_stale = true;
    }

    #[cfg(test)]
    pub fn toasts(&self) -> impl Iterator<Item = &String> {
        self.toasts.iter().map(|toast| &toast.0)
    }

    /// Shows a fault in the game or its assets.
    pub fn report(&mut self, mistake: String) {
        if self.told.insert(mistake.clone()) {
            crate::host::say(&mistake);
        }
        self.is_stale |= self.mistake.as_ref() != Some(&mistake);
        self.mistake = Some(mistake);
    }

    pub fn add_audio(&mut self, loaded: Loaded) {
        loaded
            .effects
            .into_iter()
            .for_each(|(name, effect)| self.audio.add_effect(&name, effect));
        loaded
            .songs
            .into_iter()
            .for_each(|(name, song)| self.audio.add_song(&name, song));
    }

    pub fn is_still(&self) -> bool {
        !self.is_stale && !matches!(self.page(), Some(Page::Calibration | Page::Song))
    }

    /// The index of the value that is chosen for one of the game's options.
    pub fn chosen(&self, choice: &Choice) -> usize {
        let stored = self.saves.settings.options.get(choice.name);
        choice
            .values
            .iter()
            .position(|value| stored.is_some_and(|stored| stored == value))
            .unwrap_or(0)
    }

    pub fn label(&self, control: Control) -> &str {
        self.saves
            .settings
            .key_labels
            .get(&control)
            .map_or(control.label(), String::as_str)
    }

    /// Remembers a letter key that is marked otherwise on the player's layout.
    pub fn learn_label(&mut self, control: Control, label: Option<String>) {
        let is_letter =
            |text: &String| text.chars().count() == 1 && text.chars().all(char::is_alphabetic);
        match label.map(|label| label.to_uppercase()).filter(is_letter) {
            Some(label) if label == control.label() => {
                _ = self.saves.settings.key_labels.remove(&control)
            }
            Some(label) if label.chars().all(|letter| letter < '\u{250}') => {
                _ = self.saves.settings.key_labels.insert(control, label)
            }
            // The built-in font has only Latin letters.
            _ => {}
        }
    }

    pub fn toggle_full_screen(&mut self) {
        self.saves.settings.full_screen ^= true;
        self.orders
            .push(Order::FullScreen(self.saves.settings.full_screen));
    }

    pub fn picture_offset(&self) -> Seconds {
        Seconds::from_millis(
            self.saves
                .settings
                .picture_offset_ms
                .clamp(-MAX_PICTURE_OFFSET, MAX_PICTURE_OFFSET)
                .into(),
        )
    }

    fn sound_offset_ms(&self) -> i32 {
        let stored = self
            .status
            .device
            .as_ref()
            .and_then(|device| self.saves.settings.sound_offsets_ms.get(device));
        stored.map_or(0, |&offset| {
            offset.clamp(-MAX_SOUND_OFFSET, MAX_SOUND_OFFSET)
        })
    }

    fn set_sound_offset_ms(&mut self, offset: i32) {
        if let Some(device) = &self.status.device {
            self.saves.settings.sound_offsets_ms.insert(
                device.clone(),
                offset.clamp(-MAX_SOUND_OFFSET, MAX_SOUND_OFFSET),
            );
            self.audio
                .set_sound_offset(Seconds::from_millis(self.sound_offset_ms().into()));
        }
    }

    fn apply_volumes(&mut self) {
        let settings = &self.saves.settings;
        let volumes = [
            (Volume::Master, settings.master_volume, 1.0),
            (Volume::Music, settings.music_volume, MUSIC_GAIN),
            (Volume::Effects, settings.effects_volume, 1.0),
        ];
        for (volume, percent, full) in volumes {
            // Squared, so that equal steps sound about equal.
            self.audio.send(AudioCue::SetVolume(
                volume,
                full * (percent.min(100) as f32 / 100.0).powi(2),
            ));
        }
    }

    fn apply_bindings(&mut self) {
        let stored = &self.saves.settings.controls;
        self.controls.bound = self
            .info
            .actions
            .iter()
            .map(|&(name, default)| stored.get(name).map_or(default, Vec::as_slice).to_vec())
            .collect();
    }
}
