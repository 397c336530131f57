//! Easing curves. Each takes progress from 0 to 1, and holds its end values outside that. NaN
//! counts as 0, so that it cannot get into a value that is eased frame after frame.

/// `progress`, kept within 0 and 1.
fn clamped(progress: f32) -> f32 {
    if progress.is_nan() {
        0.0
    } else {
        progress.clamp(0.0, 1.0)
    }
}

/// How far `value` has come from `from` to `to`, kept within 0 and 1.
#[doc(alias = "inverse_lerp")]
pub fn progress(value: f32, from: f32, to: f32) -> f32 {
    // If `from` is `to` as well, the division would give NaN.
    if value == to {
        return 1.0;
    }
    clamped((value - from) / (to - from))
}

/// Starts slowly: `t³`.
#[doc(alias = "ease_in")]
pub fn slow_in(progress: f32) -> f32 {
    let t = clamped(progress);
    t * t * t
}

/// Ends slowly: `1 - (1 - t)³`.
#[doc(alias = "ease_out")]
pub fn slow_out(progress: f32) -> f32 {
    1.0 - slow_in(1.0 - clamped(progress))
}

/// Starts and ends slowly. This is "smootherstep": `6t⁵ - 15t⁴ + 10t³`.
#[doc(alias = "ease_in_out", alias = "smoothstep")]
pub fn smooth(progress: f32) -> f32 {
    let t = clamped(progress);
    t * t * t * (10.0 + t * (6.0 * t - 15.0))
}

/// Goes about 13% too far, and settles: `1 + 3(t - 1)³ + 2(t - 1)²`.
#[doc(alias = "ease_out_back")]
pub fn overshoot(progress: f32) -> f32 {
    let rest = clamped(progress) - 1.0;
    1.0 + rest * rest * (3.0 * rest + 2.0)
}

/// Up to 1 and back to 0, as a jump goes: the parabola `4t(1 - t)`.
pub fn arc(progress: f32) -> f32 {
    let t = clamped(progress);
    4.0 * t * (1.0 - t)
}

/// The share of the way to a target to go in `dt`, so that half is left after `half_life` at any
/// frame rate: `1 - 2^(-dt / half_life)`.
#[doc(alias = "damp")]
pub fn approach(half_life: f32, dt: f32) -> f32 {
    if half_life > 0.0 {
        let share = 1.0 - libm::exp2f(-dt / half_life);
        if share.is_finite() { share } else { 0.0 }
    } else {
        1.0
    }
}

/// A number from 0 to 1 that looks random and is always the same for one `key`: for scattering
/// scenery.
#[doc(alias = "hash", alias = "noise")]
pub fn scatter(key: [i32; 3]) -> f32 {
    const SEED: u32 = 0x2545_f491;
    /// The bits that an `f32` holds exactly.
    const PRECISION: u32 = f32::MANTISSA_DIGITS;

    let mut hash = SEED;
    for number in key {
        hash = mix_into(hash, number as u32);
    }
    // One more round spreads the last number over all the bits.
    hash = mix_into(hash, 0);
    (hash >> (u32::BITS - PRECISION)) as f32 / (1 << PRECISION) as f32
}

/// One round of a multiply and xor-shift hash. The multipliers are odd, so no bit is lost.
fn mix_into(hash: u32, number: u32) -> u32 {
    let mut hash = (hash ^ number).wrapping_mul(0x9e37_79b1);
    hash ^= hash >> 15;
    hash.wrapping_mul(0x85eb_ca77).rotate_left(13)
}
