// Curtains of light over a shape's own colour. They drift with time, and brighten on each beat.
fn shade(pixel: Pixel) -> vec4f {
    let x = pixel.position.x / 200.0;
    let hem = 0.42 + 0.09 * sin(x + pixel.time * 0.6) + 0.04 * sin(2.7 * x - pixel.time);
    let height = hem - pixel.uv.y;

    // A sharp lower edge, and a long fade upwards that is split into rays.
    let curtain = smoothstep(-0.03, 0.02, height) * exp(-6.0 * max(height, 0.0));
    let rays = 0.8 + 0.2 * sin(19.0 * x + 3.0 * sin(5.0 * x + pixel.time));
    let glow = mix(vec3f(0.2, 1.0, 0.6), vec3f(0.8, 0.3, 1.0), saturate(3.5 * height));
    return vec4f(pixel.color.rgb + glow * curtain * rays * (0.6 + 0.2 * pixel.pulse), 1.0);
}
