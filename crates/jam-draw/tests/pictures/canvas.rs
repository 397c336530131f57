use crate::{GPU, begin, ink, paint, painter, reds};
use jam_draw::glam::{Vec2, uvec2, vec2};
use jam_draw::jam_trail::Trail;
use jam_draw::{Anchor, Art, Burst, Camera, Canvas, Color, Painter, Particles, Rect};
use std::f32::consts::{FRAC_PI_2, PI};

const MIDDLE: Vec2 = vec2(64.0, 64.0);

/// A sheet with a red bar that reaches right from its pivot, and a PNG of a red and a half-clear green frame.
fn art() -> Art {
    let sheet = r#"<svg xmlns="http://www.w3.org/2000/svg" width="300" height="300">
        <g transform="translate(50 0)"><g id="bar" transform="translate(100 200)"><rect y="-5" width="40" height="10" fill="red"/></g></g>
    </svg>"#;
    let mut strip = Vec::new();
    let mut encoder = png::Encoder::new(&mut strip, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[255, 0, 0, 255, 0, 255, 0, 128])
        .unwrap();
    let mut art = Art::new();
    art.add("art/all.sheet.svg", sheet.as_bytes()).unwrap();
    art.add("art/strip.PNG", &strip).unwrap();
    art
}

fn lit(image: &jam_draw::Image) -> Rect {
    Rect::around(reds(image).filter(|&(_, red)| red > 0.5).map(|(at, _)| at)).grown(0.5)
}

#[test]
fn shapes_cover_their_true_areas() {
    let ell = [
        (10.0, 10.0),
        (10.0, 90.0),
        (90.0, 90.0),
        (90.0, 70.0),
        (30.0, 70.0),
        (30.0, 10.0),
    ]
    .map(Vec2::from);
    let square = Rect::centered(MIDDLE, Vec2::splat(60.0));
    type Draw<'a> = &'a dyn Fn(&mut Canvas);
    let cases: [(Draw, f32); 7] = [
        (&|canvas| drop(canvas.circle(MIDDLE, 40.0)), PI * 1600.0),
        (
            &|canvas| drop(canvas.ring(MIDDLE, 40.0).width(0.5)),
            PI * 40.0,
        ),
        (
            &|canvas| drop(canvas.arc(MIDDLE, 40.0, 1.0, -PI).width(6.0)),
            PI * 240.0,
        ),
        (
            &|canvas| drop(canvas.rect(square).rounded(10.0).rotate(0.4)),
            3200.0 + PI * 100.0,
        ),
        (
            &|canvas| drop(canvas.rect(square).gradient(Color::WHITE, Color::BLACK)),
            1800.0,
        ),
        (
            &|canvas| drop(canvas.line(vec2(20.0, 20.0), vec2(80.0, 100.0)).width(10.0)),
            1000.0 + PI * 25.0,
        ),
        (&|canvas| drop(canvas.polygon(ell)), 2800.0),
    ];
    let mut painter = painter();
    for (draw, area) in cases {
        let ink = ink(&paint(&mut painter, draw));
        assert!((ink / area - 1.0).abs() < 0.015, "{ink} for {area}");
    }
}

#[test]
fn later_things_lie_on_top_and_additive_things_add() {
    let image = paint(&mut painter(), |canvas| {
        canvas.rect(canvas.visible()).color(Color::hex(0x0000ff));
        canvas.circle(MIDDLE, 30.0).color(Color::hex(0x800000));
        canvas
            .circle(MIDDLE, 10.0)
            .color(Color::hex(0x404000))
            .additive(true);
    });
    assert_eq!(
        [2, 44, 64].map(|x| image.pixel(x, 64)),
        [[0, 0, 255, 255], [128, 0, 0, 255], [192, 64, 0, 255]]
    );
}

#[test]
fn a_sheet_sprite_turns_and_mirrors_about_its_pivot_and_is_sharp_when_large() {
    let mut painter = Painter::offscreen(&GPU, art());
    let mut bar = |scale, angle, flip| {
        paint(&mut painter, |canvas| {
            drop(
                canvas
                    .sprite("bar", MIDDLE)
                    .scale(scale)
                    .rotate(angle)
                    .flip(flip),
            )
        })
    };
    assert_eq!(
        lit(&bar(1.0, 0.0, false)),
        Rect::new(vec2(64.0, 59.0), vec2(104.0, 69.0))
    );
    assert_eq!(
        lit(&bar(1.0, FRAC_PI_2, false)),
        Rect::new(vec2(59.0, 64.0), vec2(69.0, 104.0))
    );
    assert_eq!(
        lit(&bar(1.0, 0.0, true)),
        Rect::new(vec2(24.0, 59.0), vec2(64.0, 69.0))
    );
    assert_eq!(
        [63, 64].map(|x| bar(8.0, 0.0, false).pixel(x, 64)[0]),
        [0, 255]
    );
}

#[test]
fn pixel_art_frames_do_not_bleed() {
    let mut painter = Painter::offscreen(&GPU, art());
    for (index, color) in [(0, [255, 0, 0, 255]), (3, [0, 128, 0, 255])] {
        let image = paint(&mut painter, |canvas| {
            drop(
                canvas
                    .sprite("strip", MIDDLE)
                    .frame(index, 2, 1)
                    .scale(40.0)
                    .pixelated(),
            )
        });
        assert_eq!(
            image
                .pixels()
                .iter()
                .filter(|&&pixel| pixel == color)
                .count(),
            1600
        );
    }
}

#[test]
fn text_is_aligned_kerned_wrapped_and_outlined() {
    let mut painter = painter();
    let plain = paint(&mut painter, |canvas| {
        drop(canvas.text(MIDDLE, "H").size(60.0))
    });
    assert!(lit(&plain).center().distance(MIDDLE) <= 1.0);
    let outlined = paint(&mut painter, |canvas| {
        drop(
            canvas
                .text(MIDDLE, "H")
                .size(60.0)
                .outline(5.0, Color::WHITE),
        )
    });
    assert!(
        (lit(&outlined).size() - lit(&plain).size() - 10.0)
            .abs()
            .max_element()
            <= 1.0
    );

    let canvas = begin(&mut painter);
    let mut width = |text: &str| canvas.text(MIDDLE, text).measure().size().x;
    assert!(width("AV") < width("A") + width("V") - 0.5);
    assert_eq!(width("1111"), width("8080"));
    let line = width("one two");
    let wrapped = canvas
        .text(MIDDLE, "one two one")
        .wrap(line + 1.0)
        .measure();
    assert_eq!(wrapped, canvas.text(MIDDLE, "one two\none").measure());
}

#[test]
fn a_camera_fits_its_area_in_any_window_and_anchors_ignore_it() {
    let mut painter = painter();
    for (size, shown) in [
        (uvec2(200, 100), vec2(20.0, 10.0)),
        (uvec2(100, 400), vec2(10.0, 40.0)),
        (uvec2(0, 0), vec2(10.0, 10.0)),
    ] {
        let canvas = painter.begin(size);
        let corner = canvas.text(Anchor::BottomRight, "x").measure();
        canvas.set_camera(&Camera::new(vec2(500.0, 0.0), Vec2::splat(10.0)));
        assert_eq!(canvas.visible(), Rect::centered(vec2(500.0, 0.0), shown));
        assert_eq!(canvas.text(Anchor::BottomRight, "x").measure(), corner);
        painter.capture().wait().unwrap();
    }
}

#[test]
fn mistakes_are_named() {
    let mut painter = Painter::offscreen(&GPU, art());
    paint(&mut painter, |canvas| drop(canvas.sprite("bra", MIDDLE)));
    assert_eq!(
        painter.mistake().unwrap().to_string(),
        r#"no sprite is named "bra". Did you mean "bar"?"#
    );
    for file in ["a.png", "a.svg", "a.sheet.svg", "a.ttf"] {
        assert!(
            art()
                .add(file, b"nonsense")
                .unwrap_err()
                .to_string()
                .starts_with(&format!("{file} is not a"))
        );
    }
    let twice = art()
        .add(
            "bar.svg",
            br#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>"#,
        )
        .unwrap_err();
    assert_eq!(
        twice.to_string(),
        r#"bar.svg has a sprite named "bar", and so has art/all.sheet.svg. Rename one."#
    );
}

#[test]
fn senseless_numbers_draw_nothing() {
    let image = paint(&mut Painter::offscreen(&GPU, art()), |canvas| {
        for bad in [f32::NAN, f32::INFINITY] {
            canvas.circle(Vec2::splat(bad), 5.0);
            canvas.sprite("bar", MIDDLE).scale(bad);
            canvas.polygon([MIDDLE, Vec2::ZERO, vec2(0.0, bad)]);
            canvas.text(vec2(bad, 0.0), "x");
        }
        canvas.polygon([]);
        canvas.polyline([MIDDLE]);
        canvas.text(MIDDLE, "");
    });
    assert_eq!(ink(&image), 0.0);
}

#[test]
fn a_full_atlas_is_cleared_and_drawing_goes_on() {
    let mut painter = Painter::offscreen(&GPU, art());
    let small = |painter: &mut Painter| paint(painter, |canvas| drop(canvas.sprite("bar", MIDDLE)));
    let before = small(&mut painter);
    for columns in 1..24 {
        let image = paint(&mut painter, |canvas| {
            drop(
                canvas
                    .sprite("bar", MIDDLE)
                    .frame(0, columns, 1)
                    .scale(150.0),
            )
        });
        assert_eq!(image.pixel(70, 64), [255, 0, 0, 255]);
    }
    assert_eq!(small(&mut painter), before);
}

#[test]
fn sprites_small_shapes_and_text_share_one_draw_call_and_a_steady_frame_allocates_nothing() {
    let mut painter = Painter::offscreen(&GPU, art());
    let (mut particles, mut trail) = (Particles::default(), Trail::new());
    particles.emit(MIDDLE, 50.0, Burst::confetti(3.0).speed(5.0).life(9.0));
    (0..50).for_each(|step| trail.push(Vec2::splat(step as f32), step));
    let mut draw = |canvas: &mut Canvas| {
        (0..10_000).for_each(|n| {
            drop(
                canvas
                    .sprite("bar", vec2((n % 100) as f32, (n / 100) as f32))
                    .scale(0.1),
            )
        });
        canvas.polygon([Vec2::ZERO, vec2(9.0, 3.0), vec2(4.0, 4.0), vec2(3.0, 9.0)]);
        canvas
            .text(Anchor::Top, format_args!("score {}", 12))
            .outline(2.0, Color::BLACK)
            .wrap(60.0);
        particles.update(0.01);
        particles.draw(canvas);
        canvas.trail(&trail);
    };
    (0..3).for_each(|_| drop(paint(&mut painter, &mut draw)));
    assert_eq!(painter.stats().draw_calls, 2, "one for the trail");
    assert_no_alloc::assert_no_alloc(|| draw(begin(&mut painter)));
    assert_eq!(assert_no_alloc::violation_count(), 0);
}
