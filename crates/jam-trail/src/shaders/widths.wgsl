// `numbers` holds the base width, the length of the taper and the gain for each unit from the tip.
fn width_of(point: TrailPoint, curve: u32, numbers: vec4f) -> f32 {
    let to_tip = max(point.to_tip, 0.0);
    var share = 1.0;
    if curve == 1u {
        share = min(to_tip / numbers.y, 1.0);
    } else if curve == 2u {
        share = 1.0 - point.faded * point.faded;
    } else if curve == 3u {
        let taper = 1.0 - 0.7 * exp(-to_tip / numbers.y);
        // The gain levels off, or a root a hundred screens long would be a screen wide.
        share = taper * (2.0 - exp(-numbers.z * to_tip)) * pow(max(point.load, 1.0), 1.0 / 2.1);
    }
    return numbers.x * share;
}
