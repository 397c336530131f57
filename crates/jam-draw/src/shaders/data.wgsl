// Reads the data texture, which stands in for the storage buffer that WebGL2 lacks.
//
// This is also a part of a game's own shaders, so its names start with `jam_` to keep clear of theirs.

@group(1) @binding(0) var jam_data: texture_2d<u32>;

// `WIDTH` in `data_texture.rs`.
const JAM_DATA_WIDTH = 2048u;

// Texel number `index`, counted row by row.
fn jam_bits(index: u32) -> vec4u {
    return textureLoad(jam_data, vec2u(index % JAM_DATA_WIDTH, index / JAM_DATA_WIDTH), 0);
}

// The same as four numbers.
fn jam_numbers(index: u32) -> vec4f {
    return bitcast<vec4f>(jam_bits(index));
}

// Where a point of clip space lies on the target, from (0, 0) at the top left to (1, 1).
fn jam_target_uv(clip: vec2f) -> vec2f {
    return clip * vec2f(0.5, -0.5) + 0.5;
}
