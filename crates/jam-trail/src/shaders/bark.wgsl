// `Material::bark`: wood in two flat tones, with marks across it and a streak of light.
//
// `saturate(x / soft + 0.5)` is a step at `x = 0` that is anti-aliased over one pixel.
fn material(point: TrailPoint) -> vec4f {
    // Towards the light, which is up and to the left.
    const TO_LIGHT = vec2f(-0.85, -0.52);

    // A thin span gets the average of the details.
    if FINE {
        return vec4f(point.color.rgb * 0.88, point.color.a * point.coverage);
    }
    // One pixel, in radii. It reaches 1 as the wood gets thin, which fades the details out.
    let soft = point.pixel / max(point.radius, point.pixel);
    // From -1 on the edge in shadow to 1 on the edge in the light.
    let lit = dot(point.normal, TO_LIGHT);
    let light_color = palette(point, 0u).rgb;

    // The far side is in shadow.
    var color = point.color.rgb * mix(0.55, 1.0, saturate((lit + 0.3) / soft + 0.5));

    // Each stretch of `point.length` has one mark, at a random place along and across the wood.
    let cell = floor(point.distance / point.length);
    let random = scatter(cell);
    let mark_distance = (cell + 0.2 + 0.6 * random) * point.length;
    let pixels_along = abs(point.distance - mark_distance) / point.pixel;
    let radii_across = abs(point.across - 1.4 * fract(random * 9.0) + 0.7);
    let mark = saturate(1.1 - pixels_along) * saturate((0.3 - radii_across) / soft);
    color = mix(color, light_color, 0.5 * mark * (1.0 - soft));

    // The streak runs along the lit side.
    let streak = saturate((0.13 - abs(lit - 0.58)) / soft + 0.5);
    color = mix(color, light_color, streak * (1.0 - 0.7 * soft));
    return vec4f(color, point.color.a * point.coverage);
}
