fn material(point: TrailPoint) -> vec4f {
    if FINE {
        return vec4f(point.color.rgb * 0.88, point.color.a * point.coverage);
    }
    let soft = point.pixel / max(point.radius, point.pixel);
    let lit = dot(point.normal, vec2f(-0.85, -0.52));
    let light = palette(point, 0u).rgb;
    var color = point.color.rgb * mix(0.55, 1.0, saturate((lit + 0.3) / soft + 0.5));

    // Marks across the wood, each reaching its own way round.
    let cell = floor(point.distance / point.length);
    let chance = scatter(cell);
    let along = abs(point.distance - (cell + 0.2 + 0.6 * chance) * point.length) / point.pixel;
    let mark = saturate(1.1 - along) * saturate((0.3 - abs(point.across - 1.4 * fract(chance * 9.0) + 0.7)) / soft);
    color = mix(color, light, 0.5 * mark * (1.0 - soft));
    color = mix(color, light, saturate((0.13 - abs(lit - 0.58)) / soft + 0.5) * (1.0 - 0.7 * soft));
    return vec4f(color, point.color.a * point.coverage);
}
