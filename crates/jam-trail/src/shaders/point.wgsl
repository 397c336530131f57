// A place on a trail, as width and material functions see it. Lengths are in the trail's own units.
struct TrailPoint {
    // Along the trail, from its start.
    distance: f32,
    // Along the trail, to the farthest tip that this place leads to.
    to_tip: f32,
    // The time since the place was grown.
    age: f32,
    // The age as a share of the fade, from 0 to 1. Always 0 with no fade.
    faded: f32,
    // The sum of the weights of the tips that it leads to.
    load: f32,
    // The wetness of the wettest of those tips.
    wetness: f32,
    // The branch's `custom` parameter.
    custom: vec4f,

    // The rest is for materials only.

    // The style's colour times the branch's.
    color: vec4f,
    // Half of the width.
    radius: f32,
    // The length of one pixel.
    pixel: f32,
    // From the centre line, in radii: 1 at one edge, -1 at the other.
    across: f32,
    // The same offset as a vector on the screen. It is 1 long at the edge.
    normal: vec2f,
    // How much of the pixel lies within the edges, from 0 to 1.
    coverage: f32,
    // How far this place is behind the nearest pulse; negative ahead of it.
    pulse: f32,
    // The material's own length.
    length: f32,
    // The material's four colours, packed. Read them with `palette`.
    colors: vec4u,
}

// A colour from its four bytes, of which red is the lowest.
fn unpack_color(bytes: u32) -> vec4f {
    return vec4f((vec4u(bytes) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

// Colour number `index` of the material, from 0 to 3.
fn palette(point: TrailPoint, index: u32) -> vec4f {
    return unpack_color(point.colors[index]);
}

// A hash: a number from 0 to 1 that looks random, for each whole `n`.
fn scatter(n: f32) -> f32 {
    let x = fract(n * 0.1031);
    let y = x * (x + 33.33);
    return fract(y * (y + y));
}
