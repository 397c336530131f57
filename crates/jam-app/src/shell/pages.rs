//! The rows of each page, and what they do.

use super::menu::{Item, Touch, Widget};
use super::sounds::BLIP;
use super::{MAX_PICTURE_OFFSET, Order, Shell, song_page};
use jam_draw::{Anchor, Canvas, Rect};
use jam_mixer::Play;
use jam_sim::{Control, Device};

const ENGINE_CREDITS: &str = "Made with jam-engine (MIT or Apache-2.0).\nNunito © The Nunito Project Authors (SIL Open Font License 1.1).";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Page {
    Pause,
    Options,
    Controls,
    Calibration,
    Credits,
    Song,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Row {
    Back,
    Open(Page),
    Quit,
    /// One of the game's actions.
    Press(usize),
    /// Master, music or effects.
    Volume(usize),
    FullScreen,
    ReducedMotion,
    GameOption(usize),
    Rebind(usize),
    ResetControls,
    TapAlong,
    SoundOffset,
    PictureOffset,
    Song(song_page::SongRow),
}

impl Page {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Pause => "Paused",
            Self::Options => "Options",
            Self::Controls => "Controls",
            Self::Calibration => "Calibration",
            Self::Credits => "Credits",
            Self::Song => "Your song",
        }
    }

    /// The room between its heading and its rows.
    pub(super) fn body_height(self) -> f32 {
        match self {
            Self::Pause | Self::Options | Self::Controls => 0.0,
            Self::Calibration => 300.0,
            Self::Credits => 380.0,
            Self::Song => 170.0,
        }
    }
}

pub(super) fn button(row: Row, label: &str) -> Item {
    Item::new(row, label, Widget::Button)
}

fn switch(row: Row, label: &str, on: bool) -> Item {
    Item::new(
        row,
        label,
        Widget::Choice(if on { "On" } else { "Off" }.to_owned()),
    )
}

impl Shell {
    pub(super) fn items(&self) -> Vec<Item> {
        let settings = &self.saves.settings;
        let mut items = Vec::new();
        match self.page() {
            None => return items,
            Some(Page::Pause) => {
                items.push(button(Row::Back, "Resume"));
                items.extend(
                    self.info
                        .pause_items
                        .iter()
                        .filter(|_| self.menu.is_in_run)
                        .map(|&(label, action)| button(Row::Press(action), label)),
                );
                items.push(button(Row::Open(Page::Options), "Options"));
                items.extend(crate::host::CAN_QUIT.then(|| button(Row::Quit, "Quit")));
                return items;
            }
            Some(Page::Options) => {
                let volumes = [
                    ("Volume", settings.master_volume),
                    ("Music", settings.music_volume),
                    ("Effects", settings.effects_volume),
                ];
                let slider = |(index, (label, percent)): (_, (_, u32))| {
                    Item::new(
                        Row::Volume(index),
                        label,
                        Widget::Slider(percent.min(100) as f32 / 100.0),
                    )
                };
                items.extend(volumes.into_iter().enumerate().map(slider));
                items.push(switch(Row::FullScreen, "Full screen", settings.full_screen));
                items.push(switch(
                    Row::ReducedMotion,
                    "Reduced motion",
                    settings.reduced_motion,
                ));
                items.extend(self.info.choices.iter().enumerate().map(|(index, choice)| {
                    Item::new(
                        Row::GameOption(index),
                        choice.label,
                        Widget::Choice(
                            choice
                                .values
                                .get(self.chosen(choice))
                                .copied()
                                .unwrap_or("")
                                .to_owned(),
                        ),
                    )
                }));
                items.extend(
                    [Page::Controls, Page::Calibration, Page::Credits]
                        .map(|page| button(Row::Open(page), page.title())),
                );
            }
            Some(Page::Controls) => {
                let actions = self
                    .info
                    .actions
                    .iter()
                    .enumerate()
                    .filter(|(_, (_, default))| !default.is_empty());
                items.extend(actions.map(|(index, (name, _))| {
                    Item::new(
                        Row::Rebind(index),
                        name,
                        Widget::Note(self.describe_binding(index)),
                    )
                }));
                items.push(button(Row::ResetControls, "Reset to defaults"));
            }
            Some(Page::Calibration) if self.calibrating.is_tapping() => {
                return vec![button(Row::Back, "Cancel")];
            }
            Some(Page::Calibration) => {
                let offset = |row, label, offset: i32| {
                    Item::new(row, label, Widget::Choice(format!("{offset:+} ms")))
                };
                items.push(button(Row::TapAlong, "Tap along"));
                items.push(offset(
                    Row::SoundOffset,
                    "Sound offset",
                    self.sound_offset_ms(),
                ));
                items.push(offset(
                    Row::PictureOffset,
                    "Picture offset",
                    self.picture_offset().to_millis().round() as i32,
                ));
            }
            Some(Page::Song) => return self.song_items(),
            Some(Page::Credits) => {}
        }
        items.push(button(Row::Back, "Back"));
        items
    }

    fn describe_binding(&self, action: usize) -> String {
        if self.menu.rebinding == Some(action) {
            return "Press a key or button".to_owned();
        }
        let device = if self.controls.device == Device::Gamepad {
            Device::Gamepad
        } else {
            Device::Keyboard
        };
        let labels: Vec<&str> = self.controls.bound[action]
            .iter()
            .filter(|control| control.device() == device)
            .map(|&control| self.label(control))
            .collect();
        if labels.is_empty() {
            "none".to_owned()
        } else {
            labels.join(", ")
        }
    }

    pub(super) fn touch(&mut self, row: Row, touch: Touch) {
        let (is_confirm, step) = match touch {
            Touch::Confirm(_) => (true, 1),
            Touch::Step(step) => (false, step),
            Touch::Slide(_) => (false, 0),
        };
        let settings = &mut self.saves.settings;
        match row {
            Row::Volume(index) => {
                let percent = [
                    &mut settings.master_volume,
                    &mut settings.music_volume,
                    &mut settings.effects_volume,
                ];
                let new = match touch {
                    Touch::Slide(share) => (share * 20.0).round() as u32 * 5,
                    Touch::Step(step) => (*percent[index])
                        .min(100)
                        .saturating_add_signed(10 * step)
                        .min(100),
                    Touch::Confirm(_) => return,
                };
                if std::mem::replace(percent[index], new) == new {
                    return;
                }
                self.apply_volumes();
            }
            Row::FullScreen => self.toggle_full_screen(),
            Row::ReducedMotion => settings.reduced_motion ^= true,
            Row::GameOption(index) => {
                let choice = self.info.choices[index];
                let chosen = (self.chosen(&choice) as i32 + step)
                    .rem_euclid(choice.values.len().max(1) as i32)
                    as usize;
                self.saves.settings.options.extend(
                    choice
                        .values
                        .get(chosen)
                        .map(|&value| (choice.name.to_owned(), value.to_owned())),
                );
                self.orders
                    .push(Order::SetOption(choice.name, chosen as f64));
            }
            // The metronome is playing, so these make no sound of their own.
            Row::SoundOffset if !is_confirm => {
                return self.set_sound_offset_ms(self.sound_offset_ms() + 5 * step);
            }
            Row::PictureOffset if !is_confirm => {
                return settings.picture_offset_ms = settings
                    .picture_offset_ms
                    .saturating_add(10 * step)
                    .clamp(-MAX_PICTURE_OFFSET, MAX_PICTURE_OFFSET);
            }
            Row::Song(row) => return self.touch_song(row, touch),
            _ if !is_confirm => return,
            Row::Back => self.back(),
            Row::Open(page) => self.push(page),
            Row::Quit => self.orders.push(Order::Quit),
            Row::Press(action) => self.orders.push(Order::Press(action)),
            Row::Rebind(action) => self.menu.rebinding = Some(action),
            Row::ResetControls => {
                settings.controls.clear();
                self.apply_bindings();
            }
            Row::TapAlong => self.start_tapping(),
            Row::SoundOffset | Row::PictureOffset => return,
        }
        self.sound(BLIP, Play::now().pitch(1.5));
    }

    /// The keys that pause cannot be bound, and so cancel.
    pub(super) fn rebind(&mut self, action: usize, control: Control) {
        if matches!(control, Control::Escape | Control::PadStart | Control::Tap) {
            return;
        }
        self.controls.rebind(action, control);
        let changed = self
            .info
            .actions
            .iter()
            .zip(&self.controls.bound)
            .filter(|((_, default), bound)| default != bound);
        self.saves.settings.controls = changed
            .map(|((name, _), bound)| ((*name).to_owned(), bound.clone()))
            .collect();
        self.sound(BLIP, Play::now().pitch(2.0));
    }

    pub(super) fn draw_body(&self, page: Page, canvas: &mut Canvas, area: Rect) {
        match page {
            Page::Calibration => self.draw_calibration(canvas, area),
            Page::Song => self.draw_song(canvas, area),
            Page::Credits => {
                let text = format!("{}\n\n{ENGINE_CREDITS}", self.info.credits.trim());
                let width = area.size().x;
                let fits = |size: &f32| {
                    canvas
                        .text(area.center(), text.trim())
                        .size(*size)
                        .wrap(width)
                        .measure()
                        .size()
                        .y
                        < area.size().y - 80.0
                };
                let size = [22.0, 19.0, 16.0, 13.0]
                    .into_iter()
                    .find(fits)
                    .unwrap_or(10.0);
                canvas
                    .text(Anchor::Top.of(area), &self.info.title)
                    .align(Anchor::Top)
                    .size(30.0)
                    .fit(width)
                    .color(self.info.theme.text);
                canvas
                    .text(area.center() + glam::vec2(0.0, 14.0), text.trim())
                    .size(size)
                    .wrap(width)
                    .color(self.info.theme.text);
            }
            Page::Pause | Page::Options | Page::Controls => {}
        }
    }
}
