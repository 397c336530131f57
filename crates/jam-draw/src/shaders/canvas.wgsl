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

// Which corner each of a quad's six vertices is, one bit for each: `QUAD_INDICES` in `mesh.rs`.
const IS_RIGHT = 0x32u;
const IS_BOTTOM = 0x2cu;
const TEXELS_PER_QUAD = 3u;

// For long runs of quads, which have no vertices. It reads a `PackedQuad` from the data texture.
@vertex
fn quad_vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let first_texel = index / 6u * TEXELS_PER_QUAD;
    let edges = jam_numbers(first_texel);
    let uv = jam_numbers(first_texel + 1u);
    let rest = jam_bits(first_texel + 2u);
    let target_size = vec2f(vec2u(rest.w & 0xffffu, rest.w >> 16u));

    let is_far = ((vec2u(IS_RIGHT, IS_BOTTOM) >> vec2u(index % 6u)) & vec2u(1u)) == vec2u(1u);
    let along = vec2f(is_far);
    let pixel = bitcast<vec2f>(rest.xy) + along.x * edges.xy + along.y * edges.zw;
    let clip = pixel * (vec2f(2.0, -2.0) / target_size) + vec2f(-1.0, 1.0);
    return Fragment(vec4f(clip, 0.0, 1.0), select(uv.xy, uv.zw, is_far), unpack4x8unorm(rest.z));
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
