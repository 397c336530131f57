fn material(point: TrailPoint) -> vec4f {
    let halo = saturate(1.0 - abs(point.across) / 4.0);
    let thin = saturate(2.0 * point.radius / point.pixel);
    let color = mix(point.color.rgb, vec3f(1.0), 0.75 * point.coverage * saturate(1.0 - abs(point.across)) * (1.0 - point.faded));
    return vec4f(color, point.color.a * mix(0.9 * thin * halo * halo * halo, 1.0, point.coverage));
}
