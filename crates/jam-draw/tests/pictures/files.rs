//! Bitmaps of every format and size.

use crate::frame::*;
use jam_draw::glam::vec2;

#[test]
fn a_bitmap_wider_than_a_texture_is_sharp_from_end_to_end() {
    let mut painter = painter_of_fixture("wide-stripes.png");
    // It is 3,840 wide, and every other column is white.
    for first_column in (0..3840).step_by(SIDE as usize) {
        let image = paint(&mut painter, |canvas| {
            canvas.sprite("wide-stripes", vec2(1920.0 - first_column as f32, 64.0));
        });

        for x in 0..SIDE {
            let stripe = if x % 2 == 0 { WHITE } else { BLACK };
            assert_eq!(image.pixel(x, 64), stripe, "column {}", first_column + x);
        }
    }
}

#[test]
fn a_large_bitmap_shows_no_cut_when_it_is_turned_or_scaled() {
    // Red rises and falls by 4 a column, so a cut would show as a step.
    let wave = |x: u32| ((x % 120).abs_diff(60) * 4) as u8;
    let png = png_of(4200, 600, |x, _| [wave(x), 255, 0, 255]);
    let mut painter = painter_with(&[("wave.png", &png)]);

    for (scale, angle) in [(8.0, 0.0), (3.3, 0.4), (0.45, 0.0)] {
        let image = paint(&mut painter, |canvas| {
            // Pieces meet at column 1,912 and row 478, which this puts in the middle.
            let to_pivot = vec2(2100.0 - 1912.0, if scale > 1.0 { -178.0 } else { 0.0 }) * scale;
            let at = MIDDLE + jam_draw::glam::Vec2::from_angle(angle).rotate(to_pivot);
            canvas.sprite("wave", at).scale(scale).rotate(angle);
        });

        assert!(image.pixels().iter().all(|pixel| pixel[1] == 255));
        for x in 1..SIDE {
            let step = image.pixel(x, 64)[0].abs_diff(image.pixel(x - 1, 64)[0]);
            assert!(f32::from(step) <= 4.0 / scale + 1.0, "{step} at {scale}");
        }
    }
}

#[test]
fn a_file_is_read_by_what_it_holds_whatever_its_ending() {
    let mut painter = painter_with(&[("photo.jpg", &png_of(4, 4, |_, _| RED))]);

    assert_eq!(count(&paint_sprite(&mut painter, "photo"), RED), 16);
}

#[test]
fn a_frame_of_a_large_sheet_shows_nothing_of_the_next() {
    let sheet = png_of(5000, 4, |x, _| if x < 2500 { GREEN } else { BLUE });
    let mut painter = painter_with(&[("skies.png", &sheet)]);

    // This puts the left edge of the second frame in the middle.
    let image = paint(&mut painter, |canvas| {
        let at = vec2(64.0 + 1250.0 * 4.0, 64.0);
        canvas.sprite("skies", at).frame(1, 2, 1).scale(4.0);
    });

    assert_eq!(count(&image, BLUE), 64 * 16);
    assert_eq!(count(&image, BLACK), 128 * 128 - 64 * 16);
}

#[test]
fn a_format_whose_feature_is_off_says_how_to_turn_it_on() {
    for (file, feature, is_on) in [
        ("sky.jpg", "jpeg", cfg!(feature = "jpeg")),
        ("gem.webp", "webp", cfg!(feature = "webp")),
        ("spin.gif", "gif", cfg!(feature = "gif")),
        (
            "pasted-bitmap.svg",
            "svg-images",
            cfg!(feature = "svg-images"),
        ),
        ("logo-with-text.svg", "svg-text", cfg!(feature = "svg-text")),
    ] {
        let mut painter = painter_of_fixture(file);
        let (name, _ending) = file.split_once('.').unwrap();

        paint_sprite(&mut painter, name);

        let mistake = mistake(&painter);
        if is_on {
            assert_eq!(mistake, "");
        } else {
            assert!(mistake.starts_with(file), "{mistake}");
            assert!(mistake.contains(&format!(r#"features = ["{feature}"]"#)));
        }
    }
}

#[cfg(feature = "jpeg")]
mod jpeg {
    use crate::frame::*;

    #[track_caller]
    fn assert_near(pixel: [u8; 4], expected: [u8; 4]) {
        let is_near = (0..4).all(|channel| pixel[channel].abs_diff(expected[channel]) <= 4);
        assert!(is_near, "{pixel:?} is not {expected:?}");
    }

    #[test]
    fn a_jpeg_is_a_sprite() {
        let image = paint_sprite(&mut painter_of_fixture("sky.jpg"), "sky");

        assert_near(image.pixel(64, 64), [255, 165, 0, 255]);
        assert_eq!(covered_area(&image).round(), 64.0 * 64.0);
    }

    #[test]
    fn grey_and_cmyk_jpegs_keep_their_colours() {
        let mut painter = painter_with(&[
            ("grey.jpg", include_bytes!("../files/grey.jpg")),
            ("cmyk.jpeg", include_bytes!("../files/cmyk.jpg")),
        ]);

        let grey = paint_sprite(&mut painter, "grey");
        let orange = paint_sprite(&mut painter, "cmyk");

        assert_near(grey.pixel(64, 64), [128, 128, 128, 255]);
        assert_near(orange.pixel(64, 64), [255, 128, 0, 255]);
    }

    #[test]
    fn a_photo_that_a_phone_stored_on_its_side_is_upright() {
        // Upright, it is 32 by 16, and blue but for its top left quarter.
        let mut painter = painter_with(&[("phone.jpg", include_bytes!("../files/phone.jpg"))]);

        let image = paint_sprite(&mut painter, "phone");

        assert_near(image.pixel(50, 58), RED);
        assert_near(image.pixel(78, 58), BLUE);
        assert_near(image.pixel(50, 70), BLUE);
    }
}

#[cfg(feature = "webp")]
mod webp {
    use crate::frame::*;
    use jam_clock::Seconds;

    #[test]
    fn a_webp_is_a_sprite() {
        let image = paint_sprite(&mut painter_of_fixture("gem.webp"), "gem");

        assert_eq!(count(&image, [0, 255, 255, 255]), 16 * 16);
    }

    #[test]
    fn a_webp_that_moves_is_an_animation() {
        // A red square is on the left for 50 ms, and then on the right for 150 ms.
        let mut painter = painter_with(&[("hop.webp", include_bytes!("../files/hop.webp"))]);

        for (time, left) in [(0.04, 60.0), (0.05, 64.0), (0.19, 64.0), (0.2, 60.0)] {
            let image = paint(&mut painter, |canvas| {
                canvas.animation("hop", MIDDLE, Seconds(time));
            });
            assert_eq!(covered_bounds(&image).min.x, left);
            assert_eq!(covered_area(&image).round(), 16.0);
        }
    }
}

#[cfg(feature = "gif")]
mod gif {
    use crate::frame::*;
    use gif::DisposalMethod;
    use jam_clock::Seconds;
    use jam_draw::Art;

    /// A GIF whose frames each paint one red pixel in the top row, one further to the right.
    fn gif_of(width: u16, height: u16, disposals: &[DisposalMethod]) -> Vec<u8> {
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &RED[..3]).unwrap();
        for (index, &dispose) in disposals.iter().enumerate() {
            let mut frame = gif::Frame::from_indexed_pixels(1, 1, [0], None);
            frame.left = index as u16;
            frame.dispose = dispose;
            encoder.write_frame(&frame).unwrap();
        }
        encoder.into_inner().unwrap()
    }

    #[test]
    fn a_gif_shows_its_three_frames_for_their_delays_and_loops() {
        let mut painter = painter_of_fixture("spin.gif");

        for (time, color) in [(0.09, RED), (0.1, GREEN), (0.29, BLUE), (0.3, RED)] {
            let image = paint(&mut painter, |canvas| {
                canvas.animation("spin", MIDDLE, Seconds(time));
            });
            assert_eq!(count(&image, color), 16 * 16, "at {time} s");
        }
        assert_eq!(count(&paint_sprite(&mut painter, "spin"), RED), 16 * 16);
    }

    #[test]
    fn a_patch_stays_only_if_its_frame_says_so() {
        use DisposalMethod::{Background, Keep, Previous};
        let gif = gif_of(4, 2, &[Keep, Background, Previous, Keep]);
        let mut painter = painter_with(&[("row.gif", &gif)]);

        // Frames with no delay last a tenth of a second, so this is the fourth.
        let image = paint(&mut painter, |canvas| {
            canvas.animation("row", MIDDLE, Seconds(0.35));
        });

        let row = [62, 63, 64, 65].map(|x| image.pixel(x, 63));
        assert_eq!(row, [RED, BLACK, BLACK, RED]);
    }

    #[test]
    fn a_gif_that_is_too_large_or_cut_short_is_refused_by_name() {
        let wide = gif_of(9000, 1, &[DisposalMethod::Keep]);
        let cut_short = &fixture("spin.gif")[..100];

        let too_wide = Art::new().add("a.gif", &wide).unwrap_err().to_string();
        let damaged = Art::new().add("a.gif", cut_short).unwrap_err().to_string();

        assert!(too_wide.starts_with("a.gif is 9000×1, past the limit of 8192"));
        assert!(damaged.starts_with("a.gif is not a readable GIF"));
    }
}
