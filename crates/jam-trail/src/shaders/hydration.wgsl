// `Material::hydration`: a living root, lit from the upper left.
//
// `saturate(x / soft + 0.5)` is a step at `x = 0` that is anti-aliased over one pixel.

// The state of the root at one place. Each field runs from 0 to 1.
struct JamRoot {
    wet: f32,
    dead: f32,
    // 1 near a tip, and 0 from `point.length` away.
    young: f32,
    // How brightly a pulse lights it.
    pulse: f32,
    // One pixel, in radii. It reaches 1 as the root gets thin, which fades the details out.
    soft: f32,
}

fn jam_root(point: TrailPoint) -> JamRoot {
    var root: JamRoot;
    root.wet = saturate(point.wetness);
    root.dead = saturate(-point.wetness);
    root.young = 1.0 - smoothstep(0.25, 1.0, point.to_tip / point.length);
    root.soft = point.pixel / max(point.radius, point.pixel);

    // A pulse has a short bright front and a long tail: a lopsided triangle, then smoothstep.
    let behind = point.pulse / point.length;
    let triangle = saturate(1.0 - max(-behind * 9.0, behind * 2.2));
    root.pulse = triangle * triangle * (3.0 - 2.0 * triangle);
    return root;
}

// The colour before shading: the style's, with the wetness at the tips, and blue in a pulse.
fn jam_root_body(point: TrailPoint, root: JamRoot) -> vec3f {
    const PULSE_COLOR = vec3f(0.16, 0.86, 0.98);
    let wet_color = palette(point, 0u).rgb;
    let half_dry_color = palette(point, 1u).rgb;
    let dry_color = palette(point, 2u).rgb;
    let dead_color = palette(point, 3u).rgb;

    let drying = mix(dry_color, half_dry_color, smoothstep(0.1, 0.5, root.wet));
    let tip = mix(drying, wet_color, smoothstep(0.6, 0.9, root.wet));
    let living = mix(point.color.rgb, tip, root.young);
    let body = mix(living, dead_color, root.dead);
    return mix(body, PULSE_COLOR, root.pulse);
}

// The colour within the edges: `body` with a shaded rim, faint rings and a sheen.
fn jam_root_surface(point: TrailPoint, root: JamRoot, body: vec3f) -> vec3f {
    const SHADE_TINT = vec3f(0.70, 0.56, 0.48);
    const PULSE_SHADE_TINT = vec3f(0.5, 0.75, 0.9);
    const SHEEN_COLOR = vec3f(1.0, 0.99, 0.94);
    // Rings in each `point.length`.
    const RINGS = 20.0;
    let soft = root.soft;
    let pulse = root.pulse;

    // The lit part is 0.8 radii wide each way, and shifted towards the light. The rest is rim.
    let shaded = body * mix(SHADE_TINT, PULSE_SHADE_TINT, pulse);
    let from_lit_center = length(point.normal + vec2f(0.13, 0.1));
    var color = mix(shaded, body, saturate((0.8 - from_lit_center) / soft + 0.5 + soft));

    // Each cell has one ring, at a random place in it and on a random side.
    let cells = point.distance / point.length * RINGS;
    let random = scatter(floor(cells));
    let cells_from_ring = abs(fract(cells) - 0.2 - 0.6 * random);
    let ring = saturate(1.0 - cells_from_ring * point.length / RINGS / point.pixel);
    let ring_side = saturate(point.across * (random - 0.5) * 9.0);
    color = mix(color, shaded, 0.55 * ring * ring_side * (1.0 - soft));

    // The sheen is a stripe on the lit side. A pulse centres, widens and blurs it. It is brighter
    // where the root is wet, and dull where it is dead.
    let from_stripe = length(point.normal + vec2f(0.18, 0.13) * (1.0 - pulse));
    let sheen = saturate((0.2 + 0.15 * pulse - from_stripe) / (soft + 0.08 + 0.3 * pulse) + 0.5);
    let brightness = 0.4 + 0.25 * root.wet * root.young + 0.5 * pulse;
    return mix(color, SHEEN_COLOR, sheen * brightness * (1.0 - 0.75 * root.dead));
}

// The alpha of the hairs behind a living tip, at `outside` beyond the edge. None is longer than
// `reach`.
fn jam_root_hair(point: TrailPoint, root: JamRoot, outside: f32, reach: f32) -> f32 {
    // Hairs lean towards the tip, and the two sides have different ones.
    let spacing = point.length / 60.0;
    let side_offset = select(0.0, 37.5, point.across > 0.0);
    let hairs = (point.distance - 0.35 * outside) / spacing + side_offset;

    // A hair is a line in the middle of its cell. Hairs vanish when they are two pixels apart.
    let on_line = saturate(0.9 - abs(fract(hairs) - 0.5) * spacing / point.pixel);
    let strand = on_line * saturate(spacing / point.pixel - 2.0);

    // They are longest about a quarter of `point.length` behind the tip.
    let zone = saturate(1.0 - abs(point.to_tip / point.length - 0.24) * 5.5);
    let hair_length = reach * scatter(floor(hairs)) * sqrt(zone);
    return strand * saturate((hair_length - outside) / point.pixel) * 0.7 * (1.0 - root.dead);
}

// The alpha of the shadow that the root casts on the side away from the light.
fn jam_root_shadow(point: TrailPoint, root: JamRoot, outside: f32, reach: f32) -> f32 {
    const TO_LIGHT = vec2f(-0.8, -0.6);
    // 1 straight away from the light, and negative on the lit side.
    let facing_away = -dot(point.normal, TO_LIGHT) / max(abs(point.across), 0.01);
    let shadow_length = facing_away * min(reach, 0.7 * point.radius) * 0.8;
    return 0.35 * saturate((shadow_length - outside) / point.pixel) * (1.0 - root.soft);
}

fn material(point: TrailPoint) -> vec4f {
    let root = jam_root(point);
    let body = jam_root_body(point, root);
    // A thin span gets the average of the details.
    if FINE {
        return vec4f(body * 0.95, point.coverage * point.color.a);
    }
    let surface = jam_root_surface(point, root, body);

    // Beyond the edge lie hairs, a pulse's glow and a shadow. `reach` is the halo in `material.rs`.
    let outside = (abs(point.across) - 1.0) * point.radius;
    let reach = 0.3 * point.radius + 0.018 * point.length;
    let hair = jam_root_hair(point, root, outside, reach);
    let falloff = saturate(1.0 - outside / reach);
    let glow = 0.5 * root.pulse * falloff * falloff;
    let shadow = jam_root_shadow(point, root, outside, reach);

    // The root lies over its hairs and glow, and they lie over the shadow, which is black.
    // Dividing by the total alpha gives straight alpha.
    let color = mix(body, surface, point.coverage);
    let color_alpha = mix(max(hair, glow), 1.0, point.coverage);
    let alpha = mix(shadow, 1.0, color_alpha);
    return vec4f(color * color_alpha / max(alpha, 0.001), alpha * point.color.a);
}
