fn material(point: TrailPoint) -> vec4f {
    let soft = point.pixel / max(point.radius, point.pixel);
    let off = abs(point.across);
    let lit = dot(point.normal, vec2f(-0.8, -0.6));
    let wet = saturate(point.wetness);
    let dead = saturate(-point.wetness);
    let young = 1.0 - smoothstep(0.25, 1.0, point.to_tip / point.length);

    let drying = mix(palette(point, 2u).rgb, palette(point, 1u).rgb, smoothstep(0.1, 0.5, wet));
    let tip = mix(drying, palette(point, 0u).rgb, smoothstep(0.6, 0.9, wet));
    var body = mix(mix(point.color.rgb, tip, young), palette(point, 3u).rgb, dead);

    // A pulse has a short bright front and a long tail.
    let behind = point.pulse / point.length;
    let front = saturate(1.0 - max(-behind * 9.0, behind * 2.2));
    let pulse = front * front * (3.0 - 2.0 * front);
    body = mix(body, vec3f(0.16, 0.86, 0.98), pulse);
    if FINE {
        return vec4f(body * 0.95, point.coverage * point.color.a);
    }

    // Shaded edge, faint rings and a sheen that is brighter when wet.
    let shade = body * mix(vec3f(0.70, 0.56, 0.48), vec3f(0.5, 0.75, 0.9), pulse);
    var color = mix(shade, body, saturate((0.8 - length(point.normal + vec2f(0.13, 0.1))) / soft + 0.5 + soft));
    let cells = point.distance / point.length * 20.0;
    let chance = scatter(floor(cells));
    let ring = saturate(1.0 - abs(fract(cells) - 0.2 - 0.6 * chance) * point.length / 20.0 / point.pixel);
    color = mix(color, shade, 0.55 * ring * saturate(point.across * (chance - 0.5) * 9.0) * (1.0 - soft));
    let ridge = length(point.normal + vec2f(0.18, 0.13) * (1.0 - pulse));
    let sheen = saturate((0.2 + 0.15 * pulse - ridge) / (soft + 0.08 + 0.3 * pulse) + 0.5);
    color = mix(color, vec3f(1.0, 0.99, 0.94), sheen * (0.4 + 0.25 * wet * young + 0.5 * pulse) * (1.0 - 0.75 * dead));

    // Beyond the edge: hairs behind a living tip, a pulse's light, and a shadow on the far side.
    let outside = (off - 1.0) * point.radius;
    let reach = 0.3 * point.radius + 0.018 * point.length;
    let spacing = point.length / 60.0;
    let strands = (point.distance - 0.35 * outside) / spacing + select(0.0, 37.5, point.across > 0.0);
    let strand = saturate(0.9 - abs(fract(strands) - 0.5) * spacing / point.pixel) * saturate(spacing / point.pixel - 2.0);
    let zone = saturate(1.0 - abs(point.to_tip / point.length - 0.24) * 5.5);
    let hair = strand * saturate((reach * scatter(floor(strands)) * sqrt(zone) - outside) / point.pixel) * 0.7 * (1.0 - dead);
    let aura = saturate(1.0 - outside / reach);
    let light = max(hair, 0.5 * pulse * aura * aura);
    let shadow = 0.35 * saturate((-lit / max(off, 0.01) * min(reach, 0.7 * point.radius) * 0.8 - outside) / point.pixel) * (1.0 - soft);

    let cover = mix(light, 1.0, point.coverage);
    let alpha = mix(shadow, 1.0, cover);
    return vec4f(mix(body, color, point.coverage) * cover / max(alpha, 0.001), alpha * point.color.a);
}
