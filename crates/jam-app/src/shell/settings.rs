//! Reading, changing and applying the player's settings.
//!
//! People can edit the file by hand, so a value is limited to its range where it is read.

use super::rows::{Page, VolumeRow};
use super::{Order, Shell};
use crate::input::{Bindings, Slot};
use crate::setup::Choice;
use jam_clock::Seconds;
use jam_mixer::Volume;
use jam_sim::{AudioCue, Control, Device};

/// The largest offsets, early or late.
const MAX_SOUND_OFFSET_MS: i32 = 1000;
const MAX_PICTURE_OFFSET_MS: i32 = 250;

/// The first character after Unicode's Latin blocks. The built-in font has no letters beyond them.
const END_OF_LATIN: char = '\u{250}';

/// The stored files.
impl Shell {
    /// Applies the settings that another copy of the game has changed, and tells the player of any
    /// trouble with the saves.
    pub fn follow_saves(&mut self) {
        self.saves.poll();
        if self.saves.take_outside_change() {
            self.apply_volumes();
            self.apply_bindings();
            self.apply_sound_offset();
            for choice in &self.info.choices {
                let index = self.chosen(choice) as f64;
                self.orders.push(Order::SetOption(choice.name, index));
            }
            self.is_stale = true;
        }
        if let Some(save) = self.saves.take_outside_save() {
            self.orders.push(Order::SetSave(save));
        }
        for trouble in self.saves.take_troubles() {
            self.tell_trouble(trouble);
        }
    }
}

/// Volumes.
impl Shell {
    /// A volume as it is stored, which can be over 100.
    pub(super) fn volume_percent(&self, volume: VolumeRow) -> u32 {
        let settings = &self.saves.settings;
        match volume {
            VolumeRow::Master => settings.master_volume,
            VolumeRow::Music => settings.music_volume,
            VolumeRow::Effects => settings.effects_volume,
        }
    }

    /// A volume from 0 to 1.
    pub(super) fn volume_share(&self, volume: VolumeRow) -> f32 {
        self.volume_percent(volume).min(100) as f32 / 100.0
    }

    pub(super) fn set_volume_percent(&mut self, volume: VolumeRow, percent: u32) {
        let settings = &mut self.saves.settings;
        match volume {
            VolumeRow::Master => settings.master_volume = percent,
            VolumeRow::Music => settings.music_volume = percent,
            VolumeRow::Effects => settings.effects_volume = percent,
        }
        self.apply_volumes();
    }

    /// Sends the three volumes to the mixer.
    pub(super) fn apply_volumes(&mut self) {
        let master = self.gain(VolumeRow::Master) * f32::from(!self.is_muted);
        let music = Volume::MUSIC_IN_GAMES * self.gain(VolumeRow::Music);
        // These pages are of no use without their click, which is mixed as an effect.
        let effects = match self.page() {
            Some(Page::Calibration | Page::Song) => 1.0,
            _ => self.gain(VolumeRow::Effects),
        };
        let audio = &mut self.audio;
        audio.send(AudioCue::SetVolume(Volume::Master, master));
        audio.send(AudioCue::SetVolume(Volume::Music, music));
        audio.send(AudioCue::SetVolume(Volume::Effects, effects));
    }

    /// Silences the game while it cannot be seen, since some buses go on during a pause. Call it
    /// in each such step.
    pub fn mute_while_unseen(&mut self) {
        self.was_unseen = true;
        if !std::mem::replace(&mut self.is_muted, true) {
            self.apply_volumes();
        }
    }

    /// Ends that silence if a whole step has passed with the game in view.
    pub(super) fn unmute_if_seen(&mut self) {
        let was_unseen = std::mem::take(&mut self.was_unseen);
        if self.is_muted && !was_unseen {
            self.is_muted = false;
            self.apply_volumes();
        }
    }

    /// The slider's position squared, so that equal steps sound about equal.
    fn gain(&self, volume: VolumeRow) -> f32 {
        self.volume_share(volume).powi(2)
    }
}

/// The two offsets, which make up for latency that the system does not report.
impl Shell {
    /// How far ahead of the sound a frame is drawn, to make up for the display's latency.
    pub fn picture_offset(&self) -> Seconds {
        Seconds::from_millis(self.picture_offset_ms().into())
    }

    pub(super) fn picture_offset_ms(&self) -> i32 {
        let stored = self.saves.settings.picture_offset_ms;
        stored.clamp(-MAX_PICTURE_OFFSET_MS, MAX_PICTURE_OFFSET_MS)
    }

    pub(super) fn set_picture_offset_ms(&mut self, offset: i32) {
        let offset = offset.clamp(-MAX_PICTURE_OFFSET_MS, MAX_PICTURE_OFFSET_MS);
        self.saves.settings.picture_offset_ms = offset;
    }

    /// How much later than it reports the audio device in use is heard.
    pub(super) fn sound_offset(&self) -> Seconds {
        Seconds::from_millis(self.sound_offset_ms().into())
    }

    pub(super) fn sound_offset_ms(&self) -> i32 {
        let Some(device) = &self.status.device else {
            return 0;
        };
        let offsets = &self.saves.settings.sound_offsets_ms;
        let stored = offsets.get(device).copied().unwrap_or(0);
        stored.clamp(-MAX_SOUND_OFFSET_MS, MAX_SOUND_OFFSET_MS)
    }

    /// Sets the offset of the audio device in use, if there is one.
    pub(super) fn set_sound_offset_ms(&mut self, offset: i32) {
        let Some(device) = self.status.device.clone() else {
            return;
        };
        let offset = offset.clamp(-MAX_SOUND_OFFSET_MS, MAX_SOUND_OFFSET_MS);
        self.saves.settings.sound_offsets_ms.insert(device, offset);
        self.apply_sound_offset();
    }

    /// Sends the offset of the audio device in use to the clock.
    pub(super) fn apply_sound_offset(&mut self) {
        let offset = self.sound_offset();
        self.audio.set_sound_offset(offset);
    }
}

/// Switches, and the game's own options.
impl Shell {
    pub fn toggle_full_screen(&mut self) {
        let settings = &mut self.saves.settings;
        settings.full_screen = !settings.full_screen;
        self.orders.push(Order::FullScreen(settings.full_screen));
    }

    pub(super) fn toggle_reduced_motion(&mut self) {
        let settings = &mut self.saves.settings;
        settings.reduced_motion = !settings.reduced_motion;
    }

    /// The index of the value that is chosen for one of the game's options. It is 0 if none is
    /// stored, or if the game no longer has the one that is.
    pub fn chosen(&self, choice: &Choice) -> usize {
        let Some(stored) = self.saves.settings.options.get(choice.name) else {
            return 0;
        };
        let index = choice.values.iter().position(|value| value == stored);
        index.unwrap_or(0)
    }

    /// Chooses a value for one of the game's options, by its index, and tells the rules.
    pub(super) fn choose(&mut self, choice: &Choice, index: usize) {
        if let Some(&value) = choice.values.get(index) {
            let options = &mut self.saves.settings.options;
            options.insert(choice.name.to_owned(), value.to_owned());
        }
        self.orders
            .push(Order::SetOption(choice.name, index as f64));
    }
}

/// Bindings, and what keys are called.
impl Shell {
    /// Binds each action to its stored controls, or else to its default ones.
    pub(super) fn apply_bindings(&mut self) {
        self.controls.bindings = Bindings::new(&self.info, &self.saves.settings);
    }

    /// Whether an action has `key`, or waits for a new one. A page leaves some keys to the browser
    /// unless this is so.
    #[cfg(target_arch = "wasm32")]
    pub fn needs_key(&self, key: Control) -> bool {
        let mut slots = self.controls.bindings.slots_with(key);
        self.menu.rebinding.is_some() || slots.next().is_some()
    }

    /// Forgets the changes to a lone player's bindings, or to those of several players.
    pub(super) fn reset_bindings(&mut self) {
        let settings = &mut self.saves.settings;
        if self.controls.seats.is_for_one() {
            settings.controls.clear();
        } else {
            settings.player_controls.clear();
            // The page for several players also has the keys that they share.
            for (action, info) in self.info.actions.iter().enumerate() {
                if self
                    .controls
                    .bindings
                    .is_on_shared_keyboard(Slot::main(action))
                {
                    settings.controls.remove(info.name);
                }
            }
        }
        self.apply_bindings();
    }

    /// What to call a control on screen. A key goes by the player's own layout, if that is known.
    pub fn label(&self, control: Control) -> &str {
        match self.saves.settings.key_labels.get(&control) {
            Some(label) => label,
            None => control.label(),
        }
    }

    /// The name of the key or gamepad button that a widget shows for `action`. A touch screen needs
    /// none, and nor does a click, since the widget itself is what is touched or clicked. While the
    /// player types, no key presses an action.
    pub fn key_for(&self, action: usize) -> Option<&str> {
        if self.typing.is_some() {
            return None;
        }
        let control = self.controls.prompt(action)?;
        let is_pointer = control.device() == Device::Touch || control == Control::MouseLeft;
        (!is_pointer).then(|| self.label(control))
    }

    /// Takes the `label` that the platform reports for a key, and remembers it if it is another
    /// letter than on a US keyboard. On a French one, for example, `KeyW` is marked Z.
    pub fn learn_label(&mut self, control: Control, label: Option<String>) {
        let Some(label) = label else { return };
        let label = label.to_uppercase();
        let Some(letter) = single_letter(&label) else {
            return;
        };
        let key_labels = &mut self.saves.settings.key_labels;
        if label == control.label() {
            key_labels.remove(&control);
        } else if letter < END_OF_LATIN {
            key_labels.insert(control, label);
        }
    }
}

/// The letter that `text` is, if it is one letter and nothing else.
fn single_letter(text: &str) -> Option<char> {
    let character: char = text.parse().ok()?;
    character.is_alphabetic().then_some(character)
}
