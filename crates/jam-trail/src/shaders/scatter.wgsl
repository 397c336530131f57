// Writes single texels of the data texture, as points.

struct Texel {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) value: vec4u,
}

@vertex
fn vertex(@location(0) value: vec4u, @location(1) address: u32) -> Texel {
    // The address has the texel's index below, and above it the texture's height as a power of two.
    let index = address & 0xffffffu;
    let place = (vec2f(vec2u(index % 1024u, index / 1024u)) + 0.5) / vec2f(1024.0, f32(1u << (address >> 24u)));
    return Texel(vec4f(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0), value);
}

@fragment
fn fragment(texel: Texel) -> @location(0) vec4u {
    return texel.value;
}
