// What a game's `fn shade(pixel: Pixel) -> vec4f` is given.
struct Pixel {
    // The colour that it would have with no shader: sRGB, with straight alpha.
    color: vec4f,
    // Where it lies in the sprite, shape or frame: (0, 0) at the top left, (1, 1) at the bottom right.
    uv: vec2f,
    // The width and height of that sprite, shape or frame, in the camera's units.
    size: vec2f,
    // Where it lies in the world, under the current camera.
    position: vec2f,
    // The numbers that the game gave. The rest are 0.
    numbers: array<f32, 8>,
    // Seconds of game time.
    time: f32,
    // The beat being heard.
    beat: f32,
    // 1 on each beat, falling to 0 before the next.
    pulse: f32,
    // The number of the bar being heard, plus the share of it that has passed.
    bar: f32,
    // Beats since that bar began.
    beat_in_bar: f32,
    // Whether the player has asked for less motion.
    reduced_motion: bool,
}

// The colour of the sprite or the frame at another `uv`, untinted, with straight alpha. Beyond its
// edge a sprite is transparent, and a frame repeats its last pixel. A shape is white.
fn image(uv: vec2f) -> vec4f {
    return jam_straight(jam_sample(uv));
}
