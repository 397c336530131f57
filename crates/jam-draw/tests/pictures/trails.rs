use crate::{GPU, ink, paint, painter, reds};
use jam_draw::glam::{Vec2, vec2};
use jam_draw::jam_trail::{Branch, Material, Style, Trail, TrailRenderer, TrailView, Width, wgpu};
use jam_draw::{Color, Image};

fn through(points: &[Vec2]) -> Trail {
    let mut trail = Trail::new();
    points
        .iter()
        .enumerate()
        .for_each(|(index, &at)| trail.push(at, index as f64));
    trail
}

/// Checks every pixel: `level` well inside the true stroke, nothing well outside it, and never more than `level`.
fn assert_stroke(image: &Image, lines: &[&[Vec2]], width: f32, level: f32) {
    for (at, red) in reds(image) {
        let distances = lines.iter().flat_map(|line| line.windows(2)).map(|pair| {
            let span = pair[1] - pair[0];
            at.distance(
                pair[0] + span * ((at - pair[0]).dot(span) / span.length_squared()).clamp(0.0, 1.0),
            )
        });
        let outside = distances.fold(f32::MAX, f32::min) - width / 2.0;
        let expected = if outside < -0.75 {
            level..=level
        } else if outside > 0.75 {
            0.0..=0.0
        } else {
            0.0..=level
        };
        assert!(
            red >= expected.start() - 0.01 && red <= expected.end() + 0.01,
            "{red} at {at}, {outside} px outside"
        );
    }
}

#[test]
fn hairpins_knots_and_crossings_have_no_gap_spike_or_darker_spot() {
    let hairpin = [
        (20.0, 30.0),
        (100.0, 31.0),
        (22.0, 34.0),
        (60.5, 64.5),
        (60.5, 100.5),
        (60.5, 98.0),
        (110.0, 20.0),
    ]
    .map(Vec2::from);
    let knot: Vec<Vec2> = (0..400)
        .map(|n| n as f32)
        .map(|n| vec2(20.0 + n * 0.22, 64.0) + Vec2::from_angle(n * 0.11) * n * 0.04)
        .collect();
    let scribble: Vec<Vec2> = (0..60)
        .map(|n| n as f32)
        .map(|n| vec2((n * 2.4).sin(), (n * n).cos()) * (3.0 + n * 0.7) + 64.0)
        .collect();
    let mut painter = painter();
    for line in [&hairpin[..], &knot, &scribble] {
        for (width, alpha) in [(3.0, 1.0), (24.0, 1.0), (3.0, 0.5), (24.0, 0.5)] {
            let image = paint(&mut painter, |canvas| {
                drop(
                    canvas
                        .trail(&through(line))
                        .width(width)
                        .color(Color::WHITE.alpha(alpha)),
                )
            });
            assert_stroke(&image, &[line], width, alpha);
        }
    }
}

#[test]
fn forks_have_no_gap_spike_or_darker_spot() {
    let [top, fork, ends @ ..] = [
        (64.0, 10.0),
        (64.0, 60.0),
        (20.0, 110.0),
        (70.0, 115.0),
        (110.0, 30.0),
    ]
    .map(Vec2::from);
    let mut trail = through(&[top, fork]);
    let branches = [
        Branch::MAIN,
        trail.fork(Branch::MAIN),
        trail.fork(Branch::MAIN),
    ];
    branches
        .into_iter()
        .zip(ends)
        .for_each(|(branch, end)| trail.grow(branch, end, 2.0));
    for alpha in [1.0, 0.5] {
        let image = paint(&mut painter(), |canvas| {
            drop(
                canvas
                    .trail(&trail)
                    .width(14.0)
                    .color(Color::WHITE.alpha(alpha)),
            )
        });
        assert_stroke(
            &image,
            &[&[top, fork, ends[0]], &[fork, ends[1]], &[fork, ends[2]]],
            14.0,
            alpha,
        );
    }
}

#[test]
fn stretching_moves_the_points_and_keeps_the_width() {
    let line = [(1.0, 200.0), (5.0, 900.0), (11.0, 400.0)].map(Vec2::from);
    let image = paint(&mut painter(), |canvas| {
        drop(canvas.trail(&through(&line)).stretch(vec2(10.0, 0.1)))
    });
    assert_stroke(
        &image,
        &[&line.map(|point| point * vec2(10.0, 0.1))],
        8.0,
        1.0,
    );
}

#[test]
fn two_translucent_trails_do_blend_with_each_other() {
    let image = paint(&mut painter(), |canvas| {
        for line in [
            [vec2(0.0, 64.0), vec2(128.0, 64.0)],
            [vec2(64.0, 0.0), vec2(64.0, 128.0)],
        ] {
            canvas.trail(&through(&line)).color(Color::WHITE.alpha(0.5));
        }
    });
    assert!(image.pixel(64, 64)[0].abs_diff(191) <= 1);
}

fn column(image: &Image, x: u32) -> f32 {
    (0..128)
        .map(|y| f32::from(image.pixel(x, y)[0]) / 255.0)
        .sum()
}

#[test]
fn width_is_true_and_a_hair_does_not_shimmer_as_it_moves() {
    let mut painter = painter();
    for width in [0.1, 0.4, 0.9, 1.0, 2.5, 17.3] {
        for shift in [0.0, 0.25, 0.5, 0.8] {
            let line = through(&[vec2(-10.0, 60.0 + shift), vec2(140.0, 66.0 + shift)]);
            let image = paint(&mut painter, |canvas| {
                drop(canvas.trail(&line).width(width))
            });
            for x in 0..128 {
                assert!(
                    (column(&image, x) - width).abs() < 0.03 + 0.01 * width.min(1.0),
                    "{} for {width}",
                    column(&image, x)
                );
            }
        }
    }
}

#[test]
fn width_functions_give_their_widths() {
    let mut trail = through(&[vec2(0.0, 64.0), vec2(100.0, 64.0)]);
    let mut painter = painter();
    let mut widths = |trail: &Trail, width: Width| {
        let image = paint(&mut painter, |canvas| {
            drop(canvas.trail(trail).width(width))
        });
        [20, 75].map(|x| column(&image, x))
    };
    let near = |found: [f32; 2], wanted: [f32; 2]| {
        assert!(
            (Vec2::from(found) - Vec2::from(wanted)).abs().max_element() < 0.5,
            "{found:?}"
        )
    };
    near(widths(&trail, Width::tapered(20.0, 200.0)), [7.95, 2.45]);
    near(
        widths(
            &trail,
            Width::wgsl(
                12.0,
                "fn width(point: TrailPoint) -> f32 { return point.distance / 10.0; }",
            )
            .unwrap(),
        ),
        [2.05, 7.55],
    );
    // Four tips make it 4^(1/2.1) = 1.935 times as wide.
    let one = widths(&trail, Width::botanical(6.0, 50.0));
    (0..3).for_each(|_| _ = trail.fork(Branch::MAIN));
    near(
        widths(&trail, Width::botanical(6.0, 50.0)),
        one.map(|width| width * 1.935),
    );
}

#[test]
fn repeated_distant_and_senseless_points_do_no_harm() {
    let (start, corner) = (vec2(20.0, 40.0), vec2(60.0, 64.0));
    let trail = through(&[
        start,
        start,
        Vec2::NAN,
        corner,
        Vec2::INFINITY,
        corner,
        vec2(1e9, 64.0),
        Vec2::MAX,
    ]);
    let mut painter = painter();
    assert_stroke(
        &paint(&mut painter, |canvas| drop(canvas.trail(&trail))),
        &[&[start, corner, vec2(200.0, 64.0)]],
        8.0,
        1.0,
    );
    assert_eq!(
        ink(&paint(&mut painter, |canvas| drop(
            canvas.trail(&Trail::new())
        ))),
        0.0
    );
    assert!(
        (ink(&paint(&mut painter, |canvas| drop(
            canvas.trail(&through(&[corner]))
        ))) - 50.3)
            .abs()
            < 1.5
    );
}

#[test]
fn a_trail_drawn_as_it_grows_ends_up_as_one_drawn_once() {
    let point = |n: i32| Vec2::from_angle(n as f32 * 0.02) * (10.0 + n as f32 * 0.05) + 64.0;
    let (mut trail, mut watching) = (Trail::new(), painter());
    for n in 0..900 {
        trail.push(point(n), n);
        if n % 37 == 0 {
            paint(&mut watching, |canvas| {
                drop(canvas.trail(&trail).width(1.0 + n as f32))
            });
        }
    }
    let [grown, fresh] = [watching, painter()]
        .map(|mut painter| paint(&mut painter, |canvas| drop(canvas.trail(&trail).width(5.0))));
    assert_eq!(grown, fresh);
}

#[test]
fn time_reveals_a_trail_and_fades_a_ribbon() {
    let trail = through(&[vec2(0.0, 64.0), vec2(128.0, 64.0)]);
    let image = paint(&mut painter(), |canvas| {
        drop(
            canvas
                .trail(&trail)
                .fade_over(jam_clock::Seconds(0.5))
                .at_time(0.75),
        )
    });
    let levels = [20, 64, 95, 110].map(|x| image.pixel(x, 64)[0]);
    assert!(
        levels[0] == 0 && levels[1].abs_diff(129) < 3 && levels[2] > 250 && levels[3] == 0,
        "{levels:?}"
    );
}

#[test]
fn materials_show_their_state() {
    let mut trail = through(&[vec2(0.0, 64.0), vec2(120.0, 64.0)]);
    let mut painter = painter();
    let mut pixel = |trail: &Trail, material: Material, x, y| {
        paint(&mut painter, |canvas| {
            drop(
                canvas
                    .trail(trail)
                    .width(20.0)
                    .material(material)
                    .color(Color::hex(0xff8080))
                    .at_time(2.0),
            )
        })
        .pixel(x, y)
    };
    assert_eq!(
        pixel(&trail, Material::gradient(Color::BLACK, 239.0), 0, 64)[0],
        128
    );
    assert!(pixel(&trail, Material::glow(), 60, 80)[0] > 20);
    let blue = Material::wgsl(
        0.0,
        "fn material(point: TrailPoint) -> vec4f { return vec4f(0.0, 0.0, 1.0, point.coverage); }",
    );
    assert_eq!(pixel(&trail, blue.unwrap(), 60, 64), [0, 0, 255, 255]);

    let mut is_cyan = |trail: &Trail, x| matches!(pixel(trail, Material::hydration(40.0), x, 68), [r, _, b, _] if b > r);
    assert!(is_cyan(&trail, 115) && !is_cyan(&trail, 30));
    trail.params_mut(Branch::MAIN).wetness = 0.0;
    trail.pulse(Branch::MAIN, 1.0, 90.0);
    assert!(!is_cyan(&trail, 115) && is_cyan(&trail, 30));
}

#[test]
fn faulty_wgsl_is_refused_with_its_line() {
    let error = Material::wgsl(
        0.0,
        "fn material(point: TrailPoint) -> vec4f {\n return point.colour;\n}",
    )
    .unwrap_err()
    .to_string();
    assert!(error.contains("colour") && error.contains(":2:"), "{error}");
    assert!(Width::wgsl(1.0, "").is_err());
}

#[test]
fn a_frame_uploads_only_what_changed_and_draws_only_what_it_can_see() {
    let mut renderer = TrailRenderer::new(GPU.device(), wgpu::TextureFormat::Rgba8UnormSrgb);
    let point = |n: i32| vec2(20.0 * (n as f32 * 0.1).sin(), n as f32 * 3.0);
    let mut trail = through(&(0..100_000).map(point).collect::<Vec<_>>());
    let mut frame = |trail: &Trail, width: f32, scale| {
        renderer.add(
            trail,
            &Style::new().width(width),
            TrailView::new(point(100_000), scale, Vec2::splat(600.0)),
        );
        let mut encoder = GPU.device().create_command_encoder(&Default::default());
        renderer.upload(GPU.queue(), &mut encoder);
        GPU.queue().submit([encoder.finish()]);
        renderer.stats()
    };
    assert!((20..100).contains(&frame(&trail, 8.0, 1.0).segments));
    assert_eq!(frame(&trail, 8.0, 1.0).uploaded, 0);
    trail.push(point(100_000), 0.0);
    assert!((1..=200).contains(&frame(&trail, 9.0, 1.0).uploaded));
    assert!((8..40).contains(&frame(&trail, 9.0, 0.001).segments));
    GPU.check().unwrap();
}

#[test]
fn scrolling_for_ever_sends_only_what_comes_into_view() {
    let mut renderer = TrailRenderer::new(GPU.device(), wgpu::TextureFormat::Rgba8Unorm);
    let trail = through(
        &(0..60_000)
            .map(|n| vec2(9.0 * (n % 2) as f32, n as f32))
            .collect::<Vec<_>>(),
    );
    let uploads = (0..580).map(|frame| {
        renderer.add(
            &trail,
            &Style::new(),
            TrailView::new(vec2(0.0, 100.0 * frame as f32), 1.0, Vec2::splat(2000.0)),
        );
        let mut encoder = GPU.device().create_command_encoder(&Default::default());
        renderer.upload(GPU.queue(), &mut encoder);
        GPU.queue().submit([encoder.finish()]);
        renderer.stats().uploaded
    });
    assert!(uploads.skip(1).all(|bytes| (1000..4000).contains(&bytes)));
}
