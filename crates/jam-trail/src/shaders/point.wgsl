// A place on a trail, as width and material functions see it. Lengths are in the trail's own units.
struct TrailPoint {
    // Along the trail from its start, and on to the farthest tip that this place carries.
    distance: f32,
    to_tip: f32,
    // Time since the place was grown, and that as a share of the fade (0 with no fade).
    age: f32,
    faded: f32,
    // The summed weight of the tips that it carries, and the wetness of the wettest.
    load: f32,
    wetness: f32,
    custom: vec4f,

    // The rest is for materials only.
    // The style's colour times the branch's.
    color: vec4f,
    radius: f32,
    // The length of one pixel.
    pixel: f32,
    // From the centre line: 1 at one edge, -1 at the other. `normal` is the same as a direction on the screen.
    across: f32,
    normal: vec2f,
    // How much of the pixel lies within the edges.
    coverage: f32,
    // How far this place is behind the nearest pulse; negative ahead of it.
    pulse: f32,
    // The material's own length and colours.
    length: f32,
    colors: vec4u,
}

fn unpack_color(bytes: u32) -> vec4f {
    return vec4f((vec4u(bytes) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

fn palette(point: TrailPoint, index: u32) -> vec4f {
    return unpack_color(point.colors[index]);
}

// A number from 0 to 1 that looks random, for each whole `n`.
fn scatter(n: f32) -> f32 {
    let x = fract(n * 0.1031);
    let y = x * (x + 33.33);
    return fract(y * (y + y));
}
