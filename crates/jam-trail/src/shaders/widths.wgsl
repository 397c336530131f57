// The built-in widths. `curve` is the number of a `Curve` in `width.rs`.
fn width_of(point: TrailPoint, curve: u32, numbers: vec4f) -> f32 {
    const TAPERED = 1u;
    const RIBBON = 2u;
    const BOTANICAL = 3u;
    let base_width = numbers.x;
    let taper_length = numbers.y;
    let gain = numbers.z;

    let to_tip = max(point.to_tip, 0.0);
    var share = 1.0;
    if curve == TAPERED {
        share = min(to_tip / taper_length, 1.0);
    } else if curve == RIBBON {
        share = 1.0 - point.faded * point.faded;
    } else if curve == BOTANICAL {
        // From 0.3 at the tip towards 1.
        let taper = 1.0 - 0.7 * exp(-to_tip / taper_length);
        // From 1 towards 2. It levels off, or a root a hundred screens long would be a screen wide.
        let from_length = 2.0 - exp(-gain * to_tip);
        // Leonardo's rule for trees: at a fork, `width ^ 2.1` is the sum of the children's.
        let from_load = pow(max(point.load, 1.0), 1.0 / 2.1);
        share = taper * from_length * from_load;
    }
    return base_width * share;
}
