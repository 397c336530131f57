//! Animations from Aseprite's sheets, and their timing.

use crate::frame::*;
use jam_clock::{Beats, Seconds};
use jam_draw::glam::vec2;
use jam_draw::{Painter, Playback, Rect};

/// With twelve, the order of their names is not that of their numbers.
const FRAME_COUNT: u32 = 12;

/// A row of frames of 2 by 2. A frame's green is its number.
fn sheet_png() -> Vec<u8> {
    png_of(2 * FRAME_COUNT, 2, |x, _| [255, (x / 2) as u8, 0, 255])
}

/// The JSON for it, as a hash. Each frame was trimmed from a drawing of 16 by 16, in which it lay
/// its number of pixels from the left. Frame 1 lasts 300 ms, and the others 100 ms.
fn hash_json(tags: &str) -> String {
    let frames: Vec<String> = (0..FRAME_COUNT)
        .map(|number| {
            let x = 2 * number;
            let duration = if number == 1 { 300 } else { 100 };
            format!(
                r#""hero {number}.aseprite": {{ "frame": {{ "x": {x}, "y": 0, "w": 2, "h": 2 }},
                "rotated": false, "trimmed": true, "duration": {duration},
                "spriteSourceSize": {{ "x": {number}, "y": 14, "w": 2, "h": 2 }},
                "sourceSize": {{ "w": 16, "h": 16 }} }}"#
            )
        })
        .collect();
    format!(
        r#"{{ "frames": {{ {} }}, "meta": {{ "image": "hero.png", "size": {{ "w": 24, "h": 2 }},
        "scale": "1", "frameTags": [{tags}] }} }}"#,
        frames.join(",")
    )
}

/// The same as an array.
fn array_json(tags: &str) -> String {
    hash_json(tags)
        .replace(r#""frames": {"#, r#""frames": ["#)
        .replace(r#"}, "meta""#, r#"], "meta""#)
        .replace(r#""hero "#, r#"{ "filename": "hero "#)
        .replace(r#".aseprite": {"#, r#".aseprite","#)
}

/// The tag `run`. `more` is further keys, each after a comma.
fn tag(from: u32, to: u32, direction: &str, more: &str) -> String {
    format!(r#"{{ "name": "run", "from": {from}, "to": {to}, "direction": "{direction}"{more} }}"#)
}

fn painter_of(json: &str) -> Painter {
    painter_with(&[
        ("art/hero.json", json.as_bytes()),
        ("art/hero.png", &sheet_png()),
    ])
}

/// The number of the frame that shows.
fn frame_at(painter: &mut Painter, name: &str, playback: impl Into<Playback>) -> u8 {
    let image = paint(painter, |canvas| {
        canvas.animation(name, MIDDLE, playback);
    });
    assert_eq!(mistake(painter), "");
    let mut pixels = image.pixels().iter();
    pixels.find(|pixel| pixel[0] == 255).unwrap()[1]
}

/// The frames of `run` at each of the first eight tenths of a second.
fn first_frames(json: &str) -> [u8; 8] {
    let mut painter = painter_of(json);
    std::array::from_fn(|tenths| frame_at(&mut painter, "run", Seconds(tenths as f64 / 10.0)))
}

#[test]
fn a_hash_and_an_array_play_their_frames_in_the_files_order() {
    let tag = tag(9, 11, "forward", "");

    assert_eq!(
        first_frames(&hash_json(&tag)),
        [9, 10, 11, 9, 10, 11, 9, 10]
    );
    assert_eq!(
        first_frames(&array_json(&tag)),
        [9, 10, 11, 9, 10, 11, 9, 10]
    );
}

#[test]
fn a_tag_plays_in_its_direction_and_as_often_as_it_says() {
    for (direction, more, expected) in [
        ("reverse", "", [4, 3, 2, 4, 3, 2, 4, 3]),
        ("pingpong", "", [2, 3, 4, 3, 2, 3, 4, 3]),
        ("pingpong_reverse", "", [4, 3, 2, 3, 4, 3, 2, 3]),
        ("forward", r#", "repeat": "2""#, [2, 3, 4, 2, 3, 4, 4, 4]),
        ("pingpong", r#", "repeat": "2""#, [2, 3, 4, 3, 2, 2, 2, 2]),
    ] {
        let json = hash_json(&tag(2, 4, direction, more));

        assert_eq!(first_frames(&json), expected, "{direction}{more}");
    }
}

#[test]
fn each_frame_lasts_as_long_as_the_file_says() {
    let json = hash_json(&tag(0, 2, "forward", ""));
    let mut painter = painter_of(&json);
    let canvas = begin(&mut painter);

    assert_eq!(first_frames(&json), [0, 1, 1, 1, 2, 0, 1, 1]);
    assert_eq!(canvas.animation_length("hero/run"), Some(Seconds(0.5)));
    let whole_sheet = canvas.animation_length("hero").unwrap();
    assert_eq!(whole_sheet.to_millis().round(), 1400.0);
}

#[test]
fn in_beats_an_animation_starts_again_right_on_the_beat() {
    let mut painter = painter_of(&hash_json(&tag(2, 4, "forward", "")));

    for (beat, frame) in [
        (0.0, 2),
        (0.7, 3),
        (1.99, 4),
        (2.0, 2),
        (9000.0, 2),
        (-0.1, 4),
    ] {
        let playback = Playback::in_beats(Beats(beat), Beats(2.0));
        assert_eq!(frame_at(&mut painter, "run", playback), frame, "at {beat}");
    }
}

#[test]
fn played_once_an_animation_holds_its_ends() {
    let mut painter = painter_of(&hash_json(&tag(2, 4, "forward", "")));

    for (time, frame) in [
        (-5.0, 2),
        (0.1, 3),
        (0.3, 4),
        (f64::INFINITY, 4),
        (f64::NAN, 2),
    ] {
        let playback = Playback::in_seconds(Seconds(time)).once();
        assert_eq!(frame_at(&mut painter, "run", playback), frame, "at {time}");
    }
}

#[test]
fn a_trimmed_frame_stays_where_it_was_drawn_and_mirrors_about_the_middle() {
    let mut painter = painter_of(&hash_json(&tag(3, 3, "pingpong", "")));

    for (flip, left) in [(false, 64.0 - 8.0 + 3.0), (true, 64.0 + 8.0 - 5.0)] {
        let image = paint(&mut painter, |canvas| {
            canvas.animation("run", MIDDLE, Seconds(0.0)).flip(flip);
        });

        let top_left = vec2(left, 64.0 - 8.0 + 14.0);
        assert_eq!(covered_bounds(&image), Rect::new(top_left, top_left + 2.0));
    }
}

#[test]
fn the_image_is_found_if_it_comes_first_or_has_been_moved_or_renamed() {
    let json = hash_json(&tag(5, 5, "forward", ""));
    for (stated, file) in [
        (r"C:\\Users\\Ana\\sheet.png", "art/sheet.png"),
        ("Sprite-0001.png", "art/hero.png"),
        ("sheet.png", "images/sheet.png"),
    ] {
        let json = format!("\u{feff}{}", json.replace("hero.png", stated));
        let mut painter = painter_with(&[(file, &sheet_png()), ("art/hero.json", json.as_bytes())]);

        assert_eq!(frame_at(&mut painter, "run", Seconds(0.0)), 5);
    }
}

#[test]
fn a_faulty_sheet_says_what_is_wrong_when_an_animation_is_missed() {
    let good = hash_json(&tag(0, 2, "forward", ""));
    let twins = [tag(0, 1, "forward", ""), tag(2, 3, "forward", "")].join(",");
    let split_layers = good
        .replace("hero 0", "hero (Body) 0")
        .replace("hero 1.", "hero (Hat) 0.")
        .replace(
            r#""scale""#,
            r#""layers": [{"name": "Body"}, {"name": "Hat"}], "scale""#,
        );
    for (json, cause) in [
        (
            good[..400].to_owned(),
            "is not a readable Aseprite sheet (EOF",
        ),
        (good.replace("forward", "sideways"), "`sideways`"),
        (
            good.replace(r#""w": 24"#, r#""w": 48"#),
            "its image is 24×2",
        ),
        (
            good.replace(r#""x": 22"#, r#""x": 23"#),
            "not within its image",
        ),
        (good.replace("false", "true"), "without rotation"),
        (
            good.replace("hero 11", "hero 12"),
            "without \"Ignore Empty\"",
        ),
        (hash_json(&tag(0, 12, "forward", "")), "but only 12 frames"),
        (
            hash_json(&tag(0, 9, "forward", r#", "repeat": "9999""#)),
            "more than 10000",
        ),
        (hash_json(&twins), "two tags named \"run\""),
        (split_layers, "without \"Split Layers\""),
    ] {
        let mut painter = painter_of(&json);

        paint(&mut painter, |canvas| {
            canvas.animation("run", MIDDLE, Seconds(0.0));
        });

        let mistake = mistake(&painter);
        assert!(mistake.contains(" art/hero.json "), "{mistake}");
        assert!(mistake.contains(cause), "{mistake}");
    }
}

#[test]
fn a_sheet_without_its_image_names_it_and_other_json_is_passed_over() {
    let mut painter = painter_with(&[
        ("art/hero.json", hash_json("").as_bytes()),
        ("a-level.json", b"{ not even JSON"),
    ]);

    paint(&mut painter, |canvas| {
        canvas.animation("walk", MIDDLE, Seconds(0.0));
    });

    assert!(mistake(&painter).contains("art/hero.json needs its image, art/hero.png."));
}
