// `Material::gradient`: from the palette's colour at the tip to the style's colour.
fn material(point: TrailPoint) -> vec4f {
    let tip_color = palette(point, 0u);
    let color = mix(tip_color, point.color, saturate(point.to_tip / point.length));
    return vec4f(color.rgb, color.a * point.coverage);
}
