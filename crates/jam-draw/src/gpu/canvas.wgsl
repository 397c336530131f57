// Vertices arrive in clip space, with premultiplied colour. An alpha of 0 therefore adds light.

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var atlas_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Fragment {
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

// Here `uv` counts specks.
@fragment
fn grainy(in: Fragment) -> @location(0) vec4f {
    let cell = bitcast<vec2u>(vec2i(floor(in.uv)));
    var hash = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u);
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    let speck = f32(hash >> 24u) / 255.0 - 0.5;
    return vec4f(in.color.rgb + speck * 0.035 * in.color.a, in.color.a);
}
