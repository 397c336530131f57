//! The plain types that describe a menu: its pages, their rows, and what the player does to a row.

use super::replays_page::ReplayRow;
use jam_clock::Seconds;
use std::ops::RangeInclusive;

/// One of the engine's menus. From top to bottom it has a title, a body and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Page {
    Pause,
    Options,
    Controls,
    Calibration,
    Credits,
    Replays,
    /// For the player's own song.
    Song,
}

impl Page {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Pause => "Paused",
            Self::Options => "Options",
            Self::Controls => "Controls",
            Self::Calibration => "Calibration",
            Self::Credits => "Credits",
            Self::Replays => "Replays",
            Self::Song => "Your song",
        }
    }

    /// The least and the best height of the area between the title and the rows, where the page
    /// draws what it likes. `text_size` is that of its small text.
    pub(super) fn body_heights(self, text_size: f32) -> RangeInclusive<f32> {
        let lines = |count: f32| count * 1.3 * text_size;
        match self {
            Self::Pause | Self::Options | Self::Replays => 0.0..=0.0,
            Self::Controls => lines(2.2)..=lines(3.2),
            Self::Calibration => lines(8.0)..=lines(12.0),
            Self::Credits => lines(12.0)..=lines(15.0),
            Self::Song => 150.0..=170.0,
        }
    }
}

/// What a row is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Row {
    /// Closes the page. On the last page that is open, this resumes the game.
    Back,
    Open(Page),
    Quit,
    /// Resumes, and presses one of the game's actions, by its index.
    Press {
        action: usize,
    },
    Volume(VolumeRow),
    FullScreen,
    ReducedMotion,
    /// One of the game's own options, by its index.
    GameOption {
        option: usize,
    },
    /// Chooses which of several players' controls are shown.
    Layout,
    /// Waits for a new key or button for one of the game's actions, by its index.
    Rebind {
        action: usize,
    },
    /// Gives the action that waits the mouse's left button, which otherwise works the menu.
    BindClick,
    ResetControls,
    /// Starts a round of calibration.
    TapAlong,
    SoundOffset,
    PictureOffset,
    ResetOffsets,
    Replay(ReplayRow),
    Song(SongRow),
}

impl Row {
    /// Whether its value has so many steps that a held arrow should go on stepping it.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Volume(_)
                | Self::SoundOffset
                | Self::PictureOffset
                | Self::Song(SongRow::FineTempo | SongRow::ShiftBeat)
        )
    }
}

/// The three volume sliders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VolumeRow {
    Master,
    Music,
    Effects,
}

/// The rows of [`Page::Song`], and the one that leads back to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SongRow {
    Reopen,
    Play,
    HalveOrDouble,
    FineTempo,
    ShiftBeat,
    ShiftHalfBeat,
    TapBeat,
    Reset,
}

/// What a row shows beside its label.
pub(super) enum Widget {
    /// Nothing.
    Button,
    /// A value from 0 to 1.
    Slider(f32),
    /// A value between two arrows, which left and right change.
    Choice(String),
    /// A remark. The row works as a button.
    Note(String),
}

/// A row as it is shown at the moment. Items are made afresh whenever they are needed.
pub(super) struct Item {
    pub row: Row,
    pub label: String,
    pub widget: Widget,
}

impl Item {
    pub fn button(row: Row, label: &str) -> Self {
        Self::new(row, label, Widget::Button)
    }

    pub fn slider(row: Row, label: &str, value: f32) -> Self {
        Self::new(row, label, Widget::Slider(value))
    }

    pub fn choice(row: Row, label: &str, value: impl Into<String>) -> Self {
        Self::new(row, label, Widget::Choice(value.into()))
    }

    /// A choice between "On" and "Off".
    pub fn switch(row: Row, label: &str, is_on: bool) -> Self {
        Self::choice(row, label, if is_on { "On" } else { "Off" })
    }

    pub fn note(row: Row, label: &str, note: impl Into<String>) -> Self {
        Self::new(row, label, Widget::Note(note.into()))
    }

    fn new(row: Row, label: &str, widget: Widget) -> Self {
        Self {
            row,
            label: label.to_owned(),
            widget,
        }
    }
}

/// What the player does to a row, with whatever device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RowInput {
    /// Presses it, at this stream time.
    Confirm { at: Seconds },
    /// Steps its value down (-1) or up (1).
    Step(i32),
    /// Drags its slider to a value from 0 to 1.
    Slide(f32),
}
