fn material(point: TrailPoint) -> vec4f {
    let color = mix(palette(point, 0u), point.color, saturate(point.to_tip / point.length));
    return vec4f(color.rgb, color.a * point.coverage);
}
