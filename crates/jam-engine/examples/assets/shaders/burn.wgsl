// Burns a sprite away. The first number is how much of it has gone, from 0 to 1.
fn shade(pixel: Pixel) -> vec4f {
    let gone = pixel.numbers[0];
    let wave = sin(pixel.uv * 17.0 + 2.0 * sin(pixel.uv.yx * 11.0));
    let fuel = 0.15 + 0.55 * pixel.uv.y + 0.075 * (wave.x + wave.y + 2.0);

    let ember = 1.0 - smoothstep(0.02, 0.1, fuel - gone);
    let color = mix(pixel.color.rgb, vec3f(1.0, 0.8, 0.3), ember);
    return vec4f(color, pixel.color.a * smoothstep(0.0, 0.01, fuel - gone));
}
