// Writes single texels of the data texture, by drawing each as a point. See `gpu/texture.rs`.

struct Texel {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) value: vec4u,
}

const ROW_TEXELS = 1024u;
// An address has the texel's index in its low bits. Above them is the base 2 logarithm of the
// texture's height.
const INDEX_BITS = 24u;

@vertex
fn vertex(@location(0) value: vec4u, @location(1) address: u32) -> Texel {
    let index = address & ((1u << INDEX_BITS) - 1u);
    let rows = 1u << (address >> INDEX_BITS);

    // The middle of the texel, from 0 to 1, and then in clip space, where y points up.
    let texel = vec2u(index % ROW_TEXELS, index / ROW_TEXELS);
    let uv = (vec2f(texel) + 0.5) / vec2f(f32(ROW_TEXELS), f32(rows));
    return Texel(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), value);
}

@fragment
fn fragment(texel: Texel) -> @location(0) vec4u {
    return texel.value;
}
