//! The laws of every screen, as seeded property tests with a sloppy player.

mod arcade;
mod legibility;
mod ownership;
mod resting;

use crate::testing::{TestScreen, Tester};
use arcade::Arcade;
use glam::{Vec2, vec2};
use jam_draw::Rect;
use jam_sim::{Control, Dice};
use rand::RngExt;

/// Each page of the menu, by the rows that lead to it from the first.
const PAGES: [&[&str]; 5] = [
    &[],
    &["Options"],
    &["Options", "Controls"],
    &["Options", "Calibration"],
    &["Options", "Credits"],
];

fn pick<T: Clone>(rng: &mut Dice, items: &[T]) -> T {
    items[rng.random_range(0..items.len() as u32) as usize].clone()
}

fn point_in(rng: &mut Dice, area: Rect) -> Vec2 {
    area.min + area.size() * vec2(rng.random(), rng.random())
}

fn whole(screen: TestScreen) -> Rect {
    Rect::new(Vec2::ZERO, screen.size.as_vec2())
}

/// Opens a page by keys, which reach a row that is scrolled out of view, and takes up the screen's
/// own device again.
fn open_page(tester: &mut Tester<Arcade>, screen: TestScreen, rows: &[&str]) {
    tester.tap_key(Control::Escape);
    for &row in rows {
        while tester.session.shell.selected_label() != row {
            tester.tap_key(Control::ArrowDown);
        }
        tester.tap_key(Control::Enter);
    }
    tester.set_screen(screen);
}
