//! Easing curves. Each takes progress from 0 to 1, and holds its end values outside that.

/// How far `value` has come from `from` to `to`, kept within 0 and 1.
pub fn progress(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// Starts slowly.
pub fn slow_in(progress: f32) -> f32 {
    progress.clamp(0.0, 1.0).powi(3)
}

/// Ends slowly.
pub fn slow_out(progress: f32) -> f32 {
    1.0 - slow_in(1.0 - progress)
}

/// Starts and ends slowly.
pub fn smooth(progress: f32) -> f32 {
    let t = progress.clamp(0.0, 1.0);
    t * t * t * (10.0 + t * (6.0 * t - 15.0))
}

/// Goes a little too far, and settles.
pub fn overshoot(progress: f32) -> f32 {
    let rest = progress.clamp(0.0, 1.0) - 1.0;
    1.0 + rest * rest * (3.0 * rest + 2.0)
}

/// Up to 1 and back to 0, as a jump goes.
pub fn arc(progress: f32) -> f32 {
    let t = progress.clamp(0.0, 1.0);
    4.0 * t * (1.0 - t)
}

/// The share of the way to a target to go in `dt`, so that half is left after `half_life` at any frame rate.
pub fn approach(half_life: f32, dt: f32) -> f32 {
    if half_life > 0.0 {
        1.0 - (-dt / half_life).exp2()
    } else {
        1.0
    }
}

/// A number from 0 to 1 that looks random and is always the same for one `key`: for scattering scenery.
pub fn scatter(key: [i32; 3]) -> f32 {
    let stir = |state: u32, part: i32| {
        let mixed = (state ^ part as u32).wrapping_mul(0x9e37_79b1);
        (mixed ^ mixed >> 15)
            .wrapping_mul(0x85eb_ca77)
            .rotate_left(13)
    };
    (stir(key.into_iter().fold(0x2545_f491, stir), 0) >> 8) as f32 / (1 << 24) as f32
}
