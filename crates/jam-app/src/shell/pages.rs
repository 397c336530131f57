//! Which rows each page has, and what they do.
//!
//! To add a row, give it a variant of [`Row`], an item on its page and an arm in
//! [`Shell::operate`].

use super::rows::{Item, Page, Row, RowInput, VolumeRow};
use super::sounds::Blip;
use super::{Order, Shell};
use jam_draw::{Canvas, Rect};
use jam_sim::Control;

/// How far left and right move a volume, in percent.
const VOLUME_STEP: i32 = 10;
/// A volume that is dragged snaps to multiples of this, in percent.
const VOLUME_SNAP: u32 = 5;
/// The notch of a slider at its right end.
pub(super) const LAST_NOTCH: i32 = (100 / VOLUME_SNAP) as i32;
/// How far left and right move the two offsets.
const SOUND_OFFSET_STEP_MS: i32 = 5;
const PICTURE_OFFSET_STEP_MS: i32 = 10;

/// What each page shows.
impl Shell {
    /// The rows of the page that is shown, from the top.
    pub(super) fn items(&self) -> Vec<Item> {
        match self.page() {
            None => Vec::new(),
            Some(Page::Pause) => self.pause_items(),
            Some(Page::Options) => self.options_items(),
            Some(Page::Controls) => self.controls_items(),
            Some(Page::Calibration) => self.calibration_items(),
            Some(Page::Credits) => vec![Item::button(Row::Back, "Back")],
            Some(Page::Replays) => self.replay_items(),
            Some(Page::Song) => self.song_items(),
        }
    }

    /// Draws what `page` has between its title and its rows.
    pub(super) fn draw_body(&self, page: Page, canvas: &mut Canvas, area: Rect) {
        match page {
            Page::Calibration => self.draw_calibration(canvas, area),
            Page::Credits => self.draw_credits(canvas, area),
            Page::Song => self.draw_song_page(canvas, area),
            Page::Controls => self.draw_controls_advice(canvas, area),
            Page::Pause | Page::Options | Page::Replays => {}
        }
    }

    fn pause_items(&self) -> Vec<Item> {
        let back = if self.is_between_runs() {
            "Back"
        } else {
            "Resume"
        };
        let mut items = vec![Item::button(Row::Back, back)];
        if self.menu.is_in_run {
            for pause_item in &self.info.pause_items {
                let action = pause_item.action;
                items.push(Item::button(Row::Press { action }, pause_item.label));
            }
        }
        items.extend(self.reopen_song_item());
        items.push(Item::button(Row::Open(Page::Options), "Options"));
        if self.can_replay {
            items.push(Item::button(Row::Open(Page::Replays), "Replays"));
        }
        if crate::host::CAN_QUIT {
            items.push(Item::button(Row::Quit, "Quit"));
        }
        items
    }

    fn options_items(&self) -> Vec<Item> {
        let settings = &self.saves.settings;
        let mut items = vec![
            self.volume_item(VolumeRow::Master, "Volume"),
            self.volume_item(VolumeRow::Music, "Music"),
            self.volume_item(VolumeRow::Effects, "Effects"),
            Item::switch(Row::FullScreen, "Full screen", settings.full_screen),
            Item::switch(
                Row::ReducedMotion,
                "Reduced motion",
                settings.reduced_motion,
            ),
        ];
        for (option, choice) in self.info.choices.iter().enumerate() {
            let row = Row::GameOption { option };
            let value = choice.values.get(self.chosen(choice)).unwrap_or(&"");
            items.push(Item::choice(row, choice.label, *value));
        }
        for page in [Page::Controls, Page::Calibration, Page::Credits] {
            items.push(Item::button(Row::Open(page), page.title()));
        }
        items.push(Item::button(Row::Back, "Back"));
        items
    }

    fn volume_item(&self, volume: VolumeRow, label: &str) -> Item {
        Item::slider(Row::Volume(volume), label, self.volume_share(volume))
    }
}

/// What each row does.
impl Shell {
    /// Carries out what the player has done to a row.
    pub(super) fn operate(&mut self, row: Row, input: RowInput) {
        use RowInput::{Confirm, Slide, Step};

        match (row, input) {
            (Row::Song(row), _) => self.operate_song_row(row, input),

            (Row::Volume(volume), Step(step)) => self.step_volume(volume, step),
            (Row::Volume(volume), Slide(share)) => self.slide_volume(volume, share),
            (Row::GameOption { option }, Step(step)) => self.step_game_option(option, step),
            (Row::GameOption { option }, Confirm { .. }) => self.step_game_option(option, 1),
            (Row::Layout, Step(step)) => self.step_layout(step),
            (Row::Layout, Confirm { .. }) => self.step_layout(1),

            // A switch has two values, so any input flips it.
            (Row::FullScreen, _) => {
                self.toggle_full_screen();
                self.blip(Blip::Changed);
            }
            (Row::ReducedMotion, _) => {
                self.toggle_reduced_motion();
                self.blip(Blip::Changed);
            }

            // The metronome is playing, so these two make no sound of their own.
            (Row::SoundOffset, Step(step)) => {
                let offset = next_multiple(self.sound_offset_ms(), SOUND_OFFSET_STEP_MS, step);
                self.set_sound_offset_ms(offset);
            }
            (Row::PictureOffset, Step(step)) => {
                let offset = next_multiple(self.picture_offset_ms(), PICTURE_OFFSET_STEP_MS, step);
                self.set_picture_offset_ms(offset);
            }

            (_, Confirm { .. }) => self.press_button(row),
            (_, Step(_) | Slide(_)) => {}
        }
    }

    /// Presses a row that works as a button. Other rows ignore it.
    fn press_button(&mut self, row: Row) {
        match row {
            Row::Back => self.back(),
            Row::Open(page) => self.push(page),
            Row::Quit => self.orders.push(Order::Quit),
            Row::Press { action } => self.orders.push(Order::Press(action)),
            Row::Rebind { action } => self.wait_for_control(action),
            Row::BindClick => self.rebind(Control::MouseLeft),
            Row::ResetControls => self.reset_controls(),
            Row::ResetOffsets => self.reset_offsets(),
            Row::Replay(row) => self.choose_replay(row),
            Row::TapAlong => self.start_tapping(),
            _ => return,
        }
        // This comes last, since leaving a page silences the shell's sounds.
        self.blip(Blip::Changed);
    }

    fn step_volume(&mut self, volume: VolumeRow, step: i32) {
        let before = self.volume_percent(volume).min(100);
        let after = before.saturating_add_signed(VOLUME_STEP * step).min(100);
        self.change_volume(volume, after);
    }

    /// `share` runs from 0 to 1.
    fn slide_volume(&mut self, volume: VolumeRow, share: f32) {
        let nearest_notch = (share * LAST_NOTCH as f32).round() as u32;
        self.change_volume(volume, nearest_notch * VOLUME_SNAP);
    }

    /// Sets a volume and blips, so that the player hears the new level. Does nothing if it is at
    /// `percent` already.
    fn change_volume(&mut self, volume: VolumeRow, percent: u32) {
        if percent != self.volume_percent(volume) {
            self.set_volume_percent(volume, percent);
            self.blip(Blip::Changed);
        }
    }

    /// Moves one of the game's options to its next or previous value. It wraps round at the ends.
    fn step_game_option(&mut self, option: usize, step: i32) {
        let choice = self.info.choices[option];
        let value_count = choice.values.len().max(1);
        let index = (self.chosen(&choice) as i32 + step).rem_euclid(value_count as i32);
        self.choose(&choice, index as usize);
        self.blip(Blip::Changed);
    }
}

/// The next multiple of `step` from `value`, upwards for a `direction` of 1 and downwards for -1.
/// So a measured offset such as 37 steps through 0, and not past it.
fn next_multiple(value: i32, step: i32, direction: i32) -> i32 {
    direction * ((direction * value).div_euclid(step) + 1) * step
}
