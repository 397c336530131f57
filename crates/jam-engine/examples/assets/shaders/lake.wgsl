// For the whole frame: mirrors it in a lake. The first number is the shore's height, from 0 to 1.
fn shade(pixel: Pixel) -> vec4f {
    let shore = pixel.numbers[0];
    let depth = pixel.uv.y - shore;
    if depth < 0.0 {
        return pixel.color;
    }
    let ripple = 0.03 * depth * sin(120.0 * sqrt(depth) - 3.0 * pixel.time);
    let mirrored = image(vec2f(pixel.uv.x + ripple, shore - 1.6 * depth));
    return vec4f(mirrored.rgb * vec3f(0.45, 0.6, 0.75), 1.0);
}
