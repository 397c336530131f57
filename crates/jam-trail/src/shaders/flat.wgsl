fn material(point: TrailPoint) -> vec4f {
    return vec4f(point.color.rgb, point.color.a * point.coverage);
}
