// `Material::glow`: a white core in a coloured halo.
fn material(point: TrailPoint) -> vec4f {
    // The stroke's own radius and the three that `material.rs` allows beyond its edge.
    const HALO_RADII = 4.0;
    let from_center = abs(point.across);

    // The core is whitest on the centre line, and cools as the trail fades.
    let whiteness = 0.75 * point.coverage * saturate(1.0 - from_center) * (1.0 - point.faded);
    let color = mix(point.color.rgb, vec3f(1.0), whiteness);

    // The halo falls off as a cube. It is fainter around a stroke that is thinner than a pixel.
    let falloff = saturate(1.0 - from_center / HALO_RADII);
    let strength = saturate(2.0 * point.radius / point.pixel);
    let halo_alpha = 0.9 * strength * falloff * falloff * falloff;
    return vec4f(color, point.color.a * mix(halo_alpha, 1.0, point.coverage));
}
