use super::*;
use crate::session::Picture;
use glam::uvec2;
use jam_draw::{Gpu, Painter};

#[test]
fn every_page_fits_every_window_with_its_last_row_in_view() {
    let gpu = Gpu::headless().unwrap();
    for rows in [
        &[][..],
        &["Options"],
        &["Options", "Controls"],
        &["Options", "Calibration"],
        &["Options", "Credits"],
    ] {
        let mut rig = Rig::new();
        let mut painter = Painter::offscreen(&gpu, rig.session.art());
        rig.tap(&[Control::Escape])
            .choose(rows)
            .tap(&[Control::ArrowUp]);
        for size in [uvec2(320, 180), uvec2(640, 270), uvec2(180, 320)] {
            rig.session.animate(size);
            rig.session.paint(&mut painter, size, Picture::Frame);
            let image = painter.capture().wait().unwrap();
            let (theme, corner) = (rig.session.shell.info.theme, image.pixel(0, 0));
            let edges = (0..size.x)
                .flat_map(|x| [(x, 0), (x, size.y - 1)])
                .chain((0..size.y).flat_map(|y| [(0, y), (size.x - 1, y)]));
            assert!(
                edges.into_iter().all(|(x, y)| image.pixel(x, y) == corner),
                "{rows:?} overflows {size}"
            );
            let is_selected = |y: u32| {
                image.pixel(size.x / 2 - size.min_element() * 3 / 8, y) == theme.accent.to_bytes()
            };
            assert!(
                (size.y / 2..size.y).any(is_selected),
                "{rows:?} hides its last row at {size}"
            );
        }
    }
}

#[test]
fn a_games_button_takes_clicks_where_it_is_drawn() {
    let mut rig = Rig::new();
    let mut painter = Painter::offscreen(&Gpu::headless().unwrap(), rig.session.art());
    rig.session
        .paint(&mut painter, uvec2(128, 72), Picture::Frame);
    for x in [0.27, 0.5] {
        rig.send(Event::Mouse(vec2(x, 0.5)))
            .tap(&[Control::MouseLeft]);
    }
    assert_eq!(rig.pressed(), [Pad::Left, Pad::A]);
}
