//! What is drawn, and where it can be clicked.

use super::rig::Rig;
use crate::input::Event;
use crate::session::ImageKind;
use glam::{UVec2, uvec2, vec2};
use jam_draw::{Gpu, Image};
use jam_sim::{Control, Pad};

/// Whether all four edges of the image have one colour, so that nothing runs over them.
fn has_clear_edges(image: &Image, size: UVec2) -> bool {
    let background = image.pixel(0, 0);
    let is_clear = |x, y| image.pixel(x, y) == background;
    let top_and_bottom = (0..size.x).all(|x| is_clear(x, 0) && is_clear(x, size.y - 1));
    let left_and_right = (0..size.y).all(|y| is_clear(0, y) && is_clear(size.x - 1, y));
    top_and_bottom && left_and_right
}

#[test]
fn every_page_fits_every_window_with_its_last_row_in_view() {
    let gpu = Gpu::headless().unwrap();
    // Each page, by the rows that lead to it from the pause menu.
    let pages: [&[&str]; 5] = [
        &[],
        &["Options"],
        &["Options", "Controls"],
        &["Options", "Calibration"],
        &["Options", "Credits"],
    ];
    for page in pages {
        let mut rig = Rig::new();
        let mut painter = rig.painter(&gpu);
        rig.tap(&[Control::Escape]);
        rig.choose(page);
        // Up from the first row is the last.
        rig.tap(&[Control::ArrowUp]);

        for size in [uvec2(320, 180), uvec2(640, 270), uvec2(180, 320)] {
            rig.session.animate(size);
            rig.session.paint(&mut painter, size, ImageKind::Frame);
            let image = painter.capture().wait().unwrap();

            assert!(has_clear_edges(&image, size), "{page:?} overflows {size}");
            let shell = &rig.session.shell;
            assert_eq!(
                shell.targets().pop().unwrap().label,
                shell.selected_label(),
                "{page:?} hides its last row at {size}"
            );
        }
    }
}

#[test]
fn a_games_button_takes_clicks_where_it_is_drawn() {
    let mut rig = Rig::new();
    let mut painter = rig.painter(&Gpu::headless().unwrap());
    let size = uvec2(128, 72);
    rig.session.paint(&mut painter, size, ImageKind::Frame);

    let on_button = vec2(0.27, 0.5);
    let beside_button = vec2(0.5, 0.5);
    for position in [on_button, beside_button] {
        rig.send(Event::Mouse(position));
        rig.tap(&[Control::MouseLeft]);
    }

    // The button presses Left, and any other click is bound to A.
    assert_eq!(rig.pressed(), [Pad::Left, Pad::A]);
}
