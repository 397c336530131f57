//! What a very long trail costs in each frame.

use crate::frame::{GPU, trail_through};
use jam_draw::glam::{Vec2, vec2};
use jam_draw::jam_trail::{Style, Trail, TrailRenderer, TrailStats, TrailView, wgpu};

/// Uploads a frame that has one trail, and returns what it cost.
fn upload_frame(
    renderer: &mut TrailRenderer,
    trail: &Trail,
    width: f32,
    view: TrailView,
) -> TrailStats {
    upload_styled(renderer, trail, &Style::new().width(width), view)
}

fn upload_styled(
    renderer: &mut TrailRenderer,
    trail: &Trail,
    style: &Style,
    view: TrailView,
) -> TrailStats {
    renderer.add(trail, style, view);
    let mut encoder = GPU.device().create_command_encoder(&Default::default());
    renderer.upload(GPU.queue(), &mut encoder);
    GPU.queue().submit([encoder.finish()]);
    renderer.stats()
}

#[test]
fn a_frame_uploads_only_what_changed_and_draws_only_what_it_can_see() {
    let mut renderer = TrailRenderer::new(GPU.device(), wgpu::TextureFormat::Rgba8UnormSrgb);
    let wave = |n: i32| vec2(20.0 * (n as f32 * 0.1).sin(), n as f32 * 3.0);
    let points: Vec<Vec2> = (0..100_000).map(wave).collect();
    let mut trail = trail_through(&points);
    let next_point = wave(100_000);
    let at_tip = TrailView::new(next_point, 1.0, Vec2::splat(600.0));
    let from_afar = TrailView::new(next_point, 0.001, Vec2::splat(600.0));

    let first = upload_frame(&mut renderer, &trail, 8.0, at_tip);
    assert!((20..100).contains(&first.segments), "{first:?}");

    let unchanged = upload_frame(&mut renderer, &trail, 8.0, at_tip);
    assert_eq!(unchanged.uploaded, 0);

    trail.push(next_point, 0.0);
    let grown = upload_frame(&mut renderer, &trail, 9.0, at_tip);
    assert!((1..=200).contains(&grown.uploaded), "{grown:?}");

    let whole = upload_frame(&mut renderer, &trail, 9.0, from_afar);
    assert!((8..40).contains(&whole.segments), "{whole:?}");
    GPU.check().unwrap();
}

#[test]
fn a_coarse_trail_has_fewer_segments() {
    let mut renderer = TrailRenderer::new(GPU.device(), wgpu::TextureFormat::Rgba8UnormSrgb);
    let circle: Vec<Vec2> = (0..6000)
        .map(|n| 100.0 * Vec2::from_angle(n as f32 / 1000.0))
        .collect();
    let trail = trail_through(&circle);
    let view = TrailView::new(Vec2::ZERO, 1.0, Vec2::splat(600.0));

    let [exact, coarse, exact_again] = [false, true, false].map(|is_coarse| {
        upload_styled(&mut renderer, &trail, &Style::new().coarse(is_coarse), view).segments
    });

    // A curve's segments go as the root of the tolerance, so 0.4 leaves 63% of them.
    assert!(
        (exact / 2..exact * 3 / 4).contains(&coarse),
        "{coarse} of {exact}"
    );
    assert_eq!(exact_again, exact);
}

#[test]
fn scrolling_for_ever_sends_only_what_comes_into_view() {
    let mut renderer = TrailRenderer::new(GPU.device(), wgpu::TextureFormat::Rgba8Unorm);
    // No point of a zigzag can be simplified away.
    let zigzag = |n: i32| vec2(9.0 * (n % 2) as f32, n as f32);
    let points: Vec<Vec2> = (0..60_000).map(zigzag).collect();
    let trail = trail_through(&points);
    let view_in = |frame: u32| {
        let center = vec2(0.0, 100.0 * frame as f32);
        TrailView::new(center, 1.0, Vec2::splat(2000.0))
    };
    // The first frame sends all that it sees.
    upload_frame(&mut renderer, &trail, 8.0, view_in(0));

    for frame in 1..580 {
        let bytes = upload_frame(&mut renderer, &trail, 8.0, view_in(frame)).uploaded;

        assert!((1000..4000).contains(&bytes), "{bytes} in frame {frame}");
    }
}
