//! The colours that several parts of the view share.

use jam_engine::prelude::*;

/// Text and outlines.
pub const INK: Color = Color::hex(0x38202a);
/// Cards.
pub const CREAM: Color = Color::hex(0xfff8e4);
pub const RED: Color = Color::hex(0xee2f3e);
/// A red that is dark enough for text, and for text on it.
pub const DEEP_RED: Color = Color::hex(0xbf1a2c);
pub const LEMON: Color = Color::hex(0xffe63d);
pub const TEAL: Color = Color::hex(0x22c3b4);
/// Misses.
pub const SALMON: Color = Color::hex(0xff9088);
/// Labels and other quiet text.
pub const WOOD: Color = Color::hex(0x80502f);
/// What lies out of the light.
pub const SHADE: Color = Color::hex(0x16304a);

/// The ribbon of each player. A lone one has the first.
pub const TEAM_COLORS: [Color; 2] = [Color::hex(0xd92436), Color::hex(0x1f5fd6)];

/// The colours of the engine's menus and widgets.
pub const THEME: Theme = Theme::new(CREAM, INK, DEEP_RED, INK);
