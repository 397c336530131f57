//! The colours that several parts of the view share.

use jam_engine::prelude::*;

/// Text.
pub const CREAM: Color = Color::hex(0xfff3dc);
/// Shadows, and text on a light background.
pub const INK: Color = Color::hex(0x170c14);
/// Water, full tips, and whatever is highlighted.
pub const WATER: Color = Color::hex(0x7df5ea);
/// A tip that has used half of its water.
pub const HALF_DRY: Color = Color::hex(0xfbeec8);
/// A tip that is running out of water.
pub const DRY: Color = Color::hex(0xffb43c);
/// A root that has stopped.
pub const DEAD: Color = Color::hex(0x8a6a58);
/// A living root.
pub const ROOT: Color = Color::hex(0xf1dbb0);
/// A bug's attack.
pub const DANGER: Color = Color::hex(0xf5343f);
/// The badges of two players.
pub const PLAYER_COLORS: [Color; 2] = [Color::hex(0xffd76a), Color::hex(0xd9b4ff)];

/// The colours of the engine's menus.
pub const THEME: Theme = Theme::new(Color::hex(0x31202f), Color::hex(0xfbeec8), WATER, INK);
