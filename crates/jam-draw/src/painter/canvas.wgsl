// Draws the triangles of sprites, shapes and text. There is a fragment shader for each `Fill`.
//
// Vertices arrive in clip space, with premultiplied colour. An alpha of 0 therefore adds light.

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var atlas_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
) -> Fragment {
    return Fragment(vec4f(position, 0.0, 1.0), uv, color);
}

@fragment
fn textured(in: Fragment) -> @location(0) vec4f {
    return in.color * textureSampleLevel(atlas, atlas_sampler, in.uv, 0.0);
}

@fragment
fn solid(in: Fragment) -> @location(0) vec4f {
    return in.color;
}

// From the darkest speck to the lightest, as a share of white.
const GRAIN_CONTRAST = 0.035;

// A number from -0.5 to 0.5 that looks random, for each speck: a multiply and xor-shift hash.
fn speck_noise(speck: vec2u) -> f32 {
    var hash = (speck.x * 0x9e3779b1u) ^ (speck.y * 0x85ebca77u);
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    let top_byte = hash >> 24u;
    return f32(top_byte) / 255.0 - 0.5;
}

// Here `uv` is no place in the atlas: it counts the square specks of the grain.
@fragment
fn grainy(in: Fragment) -> @location(0) vec4f {
    let speck = bitcast<vec2u>(vec2i(floor(in.uv)));
    return vec4f(in.color.rgb + speck_noise(speck) * GRAIN_CONTRAST * in.color.a, in.color.a);
}
