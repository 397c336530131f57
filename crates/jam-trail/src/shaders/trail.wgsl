// Draws trails. An instance is one chunk of up to 12 segments, and each segment is a quad around a
// tapered capsule. The vertex shader reads the segment from the data texture and works out its
// radius at both ends. The fragment shader finds each pixel's distance from the segment, and asks
// the material for its colour.
//
// A pixel is painted only by the nearest of three neighbouring segments. That gives round joins
// with no gap and no overlap, shading that runs on through them, and quads that need not cover each
// other.
//
// `gpu/wgsl.rs` joins this file to `point.wgsl`, to a `fn width_of` and a `fn material`, and to the
// constants `SRGB_TARGET`, `FINE` and `ADDITIVE`. The user's own WGSL shares the namespace, so give
// any new top-level name the prefix `jam`, or it may clash with one of theirs.

// ---- Reading the data texture, which `gpu/layout.rs` lays out ----

@group(0) @binding(0) var data: texture_2d<u32>;

// Texel number `index` of a slot.
fn bits(slot: u32, index: u32) -> vec4u {
    const SLOT_TEXELS = 16u;
    const ROW_SLOTS = 1024u / SLOT_TEXELS;
    return textureLoad(data, vec2u((slot % ROW_SLOTS) * SLOT_TEXELS + index, slot / ROW_SLOTS), 0);
}

// The same, for a texel of floats.
fn numbers(slot: u32, index: u32) -> vec4f {
    return bitcast<vec4f>(bits(slot, index));
}

// What all of a trail's spans share.
struct JamTrail {
    view_center: vec2f,
    // Pixels for each unit of length.
    scale: f32,
    // The target's size in pixels.
    view_size: vec2f,
    now: f32,
    // One over the time of the fade, or 0 with no fade.
    fade_rate: f32,
    depth_layer: f32,
    stretch: vec2f,
    // The arguments of `width_of`.
    width_curve: u32,
    width_numbers: vec4f,
    swell_time: f32,
    // The material paints up to `halo.x * radius + halo.y` beyond the edge.
    halo: vec2f,
    material_length: f32,
    palette: vec4u,
}

fn jam_load_trail(slot: u32) -> JamTrail {
    var trail: JamTrail;
    var texel = numbers(slot, 0u);
    trail.view_center = texel.xy;
    trail.scale = texel.z;
    trail.now = texel.w;

    texel = numbers(slot, 1u);
    trail.view_size = texel.xy;
    trail.fade_rate = texel.z;
    trail.depth_layer = texel.w;

    texel = numbers(slot, 2u);
    trail.width_numbers = texel;
    trail.swell_time = texel.w;

    texel = numbers(slot, 3u);
    trail.halo = texel.xy;
    trail.material_length = texel.z;
    trail.width_curve = u32(texel.w);

    trail.palette = bits(slot, 4u);
    trail.stretch = numbers(slot, 5u).xy;
    return trail;
}

// What all of a span's chunks share.
struct JamSpan {
    load: f32,
    farthest_tip: f32,
    wetness: f32,
    width_factor: f32,
    // The same four of its parent, from which it blends to its own.
    parent_load: f32,
    parent_farthest_tip: f32,
    parent_wetness: f32,
    parent_width_factor: f32,
    // Where that blend starts along the trail, and one over its length.
    fork_distance: f32,
    blend_rate: f32,
    // Where the two nearest pulses are along the trail.
    pulses: vec2f,
    custom: vec4f,
    color: vec4f,
}

fn jam_load_span(slot: u32) -> JamSpan {
    var span: JamSpan;
    var texel = numbers(slot, 0u);
    span.load = texel.x;
    span.farthest_tip = texel.y;
    span.wetness = texel.z;
    span.width_factor = texel.w;

    texel = numbers(slot, 1u);
    span.parent_load = texel.x;
    span.parent_farthest_tip = texel.y;
    span.fork_distance = texel.z;
    span.blend_rate = texel.w;

    texel = numbers(slot, 2u);
    span.pulses = texel.xy;
    span.parent_width_factor = texel.z;
    span.parent_wetness = texel.w;

    span.custom = numbers(slot, 3u);
    span.color = numbers(slot, 4u);
    return span;
}

// A point of an outline.
struct JamPoint {
    at: vec2f,
    distance: f32,
    time: f32,
}

// Point number `index` of a chunk. Point 0 is the one before the chunk's own first.
fn jam_load_point(chunk: u32, index: u32) -> JamPoint {
    // Texel 0 is the header.
    let texel = numbers(chunk, index + 1u);
    return JamPoint(texel.xy, texel.z, texel.w);
}

// ---- The vertex shader ----

// What the fragment shader knows of its segment. WebGL2 passes only 15 variables between the
// stages, so values are packed in fours. In a pair, the first is for the segment's start and the
// second for its end.
struct Segment {
    @builtin(position) position: vec4f,
    // xy: its start. zw: its end. In pixels.
    @location(0) @interpolate(flat, either) ends: vec4f,
    // xy: the start of the segment before. zw: the end of the segment after. Where there is no such
    // segment, its own start or end again.
    @location(1) @interpolate(flat, either) neighbours: vec4f,
    // xy: the radii, in pixels. zw: the distances along the trail.
    @location(2) @interpolate(flat, either) radius_distance: vec4f,
    // xy: the ages. zw: the distances to the farthest tip.
    @location(3) @interpolate(flat, either) age_to_tip: vec4f,
    // xy: the wetnesses. zw: where two pulses are along the trail.
    @location(4) @interpolate(flat, either) wetness_pulses: vec4f,
    // x: a pixel's length. y: the fade rate. z: the material's length. w: the depth layer.
    @location(5) @interpolate(flat, either) style: vec4f,
    @location(6) @interpolate(flat, either) color: vec4f,
    @location(7) @interpolate(flat, either) custom: vec4f,
    @location(8) @interpolate(flat, either) palette: vec4u,
    // x: the load. y: 1 if the width is `Width::ribbon`, or else 0.
    @location(9) @interpolate(flat, either) load_is_ribbon: vec2f,
}

// How far the trail has grown from `start` towards `end` at the time `now`.
fn jam_grown_part(start: JamPoint, end: JamPoint, now: f32) -> JamPoint {
    let part = (now - start.time) / (end.time - start.time);
    return JamPoint(
        mix(start.at, end.at, part),
        mix(start.distance, end.distance, part),
        mix(start.time, end.time, part),
    );
}

fn jam_to_pixels(trail: JamTrail, point: JamPoint) -> vec2f {
    return (point.at * trail.stretch - trail.view_center) * trail.scale + trail.view_size / 2.0;
}

// What the style makes of one end of a segment.
struct JamEnd {
    // In pixels.
    radius: f32,
    age: f32,
    to_tip: f32,
    wetness: f32,
}

fn jam_style_end(trail: JamTrail, span: JamSpan, end: JamPoint) -> JamEnd {
    // After a fork, a span takes a short way to go from its parent's values to its own. Wetness
    // takes twice as far.
    let past_fork = (end.distance - span.fork_distance) * span.blend_rate;
    let blend = smoothstep(0.0, 1.0, past_fork);
    let wetness = mix(span.parent_wetness, span.wetness, saturate(past_fork * 0.5));

    var point: TrailPoint;
    point.distance = end.distance;
    point.to_tip = mix(span.parent_farthest_tip, span.farthest_tip, blend) - end.distance;
    point.age = trail.now - end.time;
    point.faded = saturate(point.age * trail.fade_rate);
    point.load = mix(span.parent_load, span.load, blend);
    point.wetness = span.wetness;
    point.custom = span.custom;
    let width_factor = mix(span.parent_width_factor, span.width_factor, blend);
    let width = width_of(point, trail.width_curve, trail.width_numbers) * width_factor;

    // A swelling point starts at a tenth of its width, and approaches the whole exponentially.
    let swelling = 1.0 - 0.9 * exp(-2.0 * point.age / max(trail.swell_time, 1e-9));
    let swollen = select(1.0, swelling, trail.swell_time > 0.0);
    let radius = max(width * swollen * trail.scale / 2.0, 0.0);
    return JamEnd(radius, point.age, point.to_tip, wetness);
}

// A corner of the quad around a segment, in pixels. Its paint lies within `reach` of its centre
// line. Bit 0 of `corner` chooses the side, and bit 1 the end.
fn jam_quad_corner(ends: vec4f, neighbours: vec4f, reach: f32, corner: u32) -> vec2f {
    // Quads overlap by this many pixels at a join, so that rounding leaves no gap.
    const OVERLAP = 0.1;
    let start = ends.xy;
    let end = ends.zw;
    let chord = end - start;
    // A dot has no direction, so any will do.
    let along = select(vec2f(1.0, 0.0), normalize(chord), dot(chord, chord) > 1e-12);

    // The start needs room for a round cap only if no segment comes before.
    let has_previous = any(neighbours.xy != start);
    var position = start - along * select(reach, OVERLAP, has_previous);
    if (corner & 2u) != 0u {
        // The wedge on the outside of a bend belongs to the segment before it. It sticks out by
        // `reach * sin(bend)`, and by all of `reach` from a right angle on, or at a tip.
        let onward = neighbours.zw - end;
        let sin_bend = abs(along.x * onward.y - along.y * onward.x) / max(length(onward), 1e-9);
        let is_gentle = dot(along, onward) > 0.0;
        position = end + along * (OVERLAP + reach * select(1.0, sin_bend, is_gentle));
    }
    let sideways = vec2f(-along.y, along.x);
    return position + sideways * select(-reach, reach, (corner & 1u) != 0u);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) chunk: u32) -> Segment {
    // The number of `Curve::Ribbon` in `width.rs`.
    const RIBBON = 2u;
    // Room for anti-aliasing, in pixels.
    const FRINGE = 0.6;

    var out: Segment;
    // Off screen, where a segment that is not drawn is left.
    out.position = vec4f(2.0, 2.0, 0.0, 1.0);

    let header = bits(chunk, 0u);
    let segment_count = header.x;
    let segment = index / 4u;
    if segment >= segment_count {
        return out;
    }
    let span = jam_load_span(header.y);
    let trail = jam_load_trail(header.z);

    let previous = jam_load_point(chunk, segment);
    let start = jam_load_point(chunk, segment + 1u);
    var end = jam_load_point(chunk, segment + 2u);
    var next = jam_load_point(chunk, segment + 3u);

    // Cut off what has not grown yet.
    if start.time > trail.now {
        return out;
    }
    if end.time > trail.now {
        end = jam_grown_part(start, end, trail.now);
        next = end;
    } else if next.time > trail.now {
        next = jam_grown_part(end, next, trail.now);
    }

    let at_start = jam_style_end(trail, span, start);
    let at_end = jam_style_end(trail, span, end);
    out.ends = vec4f(jam_to_pixels(trail, start), jam_to_pixels(trail, end));
    out.neighbours = vec4f(jam_to_pixels(trail, previous), jam_to_pixels(trail, next));
    out.radius_distance = vec4f(at_start.radius, at_end.radius, start.distance, end.distance);
    out.age_to_tip = vec4f(at_start.age, at_end.age, at_start.to_tip, at_end.to_tip);
    out.wetness_pulses = vec4f(at_start.wetness, at_end.wetness, span.pulses);
    out.style = vec4f(1.0 / trail.scale, trail.fade_rate, trail.material_length, trail.depth_layer);
    out.color = span.color;
    out.custom = span.custom;
    out.palette = trail.palette;
    out.load_is_ribbon = vec2f(span.load, f32(trail.width_curve == RIBBON));

    // A thin span has no details, and so no halo. No stroke is drawn narrower than a pixel.
    let halo = trail.halo * f32(!FINE);
    let radius = max(max(at_start.radius, at_end.radius), 0.5);
    let reach = radius * (1.0 + halo.x) + halo.y * trail.scale + FRINGE;
    let corner = jam_quad_corner(out.ends, out.neighbours, reach, index % 4u);
    // From pixels to clip space, where y points up.
    out.position = vec4f((corner / trail.view_size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
    return out;
}

// ---- The fragment shaders ----

// Projects `pixel` onto the segment from `start` to `end`.
// xy: the offset from the nearest place on it to `pixel`. z: how far along that place is, 0 to 1.
fn nearest(pixel: vec2f, start: vec2f, end: vec2f) -> vec3f {
    let chord = end - start;
    let part = saturate(dot(pixel - start, chord) / max(dot(chord, chord), 1e-12));
    return vec3f(pixel - start - chord * part, part);
}

// Whether the segment before or after is nearer to the pixel, and so paints it. `offset` and `part`
// are the result of `nearest` for this segment.
fn jam_neighbour_is_nearer(in: Segment, offset: vec2f, part: f32) -> bool {
    let pixel = in.position.xy;
    let start = in.ends.xy;
    let end = in.ends.zw;
    let from_previous = nearest(pixel, in.neighbours.xy, start).xy;
    let from_next = nearest(pixel, end, in.neighbours.zw).xy;

    // A neighbour must be clearly nearer. On a tie both paint, so that rounding leaves no pinhole.
    let to_beat = dot(offset, offset) * 0.99999 - 0.0001;
    let has_previous = any(in.neighbours.xy != start);
    // What lies behind the start is the wedge of the bend, which belongs to the segment before.
    let previous_wins = has_previous && (part <= 0.0 || dot(from_previous, from_previous) < to_beat);
    let next_wins = dot(from_next, from_next) < to_beat;
    return previous_wins || next_wins;
}

// What the material is told about a pixel that lies at `offset` from the place `part` of the way
// along the segment.
fn jam_material_point(in: Segment, offset: vec2f, part: f32) -> TrailPoint {
    let pixel_length = in.style.x;
    let fade_rate = in.style.y;

    // Along the trail.
    var point: TrailPoint;
    point.distance = mix(in.radius_distance.z, in.radius_distance.w, part);
    point.age = mix(in.age_to_tip.x, in.age_to_tip.y, part);
    point.to_tip = mix(in.age_to_tip.z, in.age_to_tip.w, part);
    point.faded = saturate(point.age * fade_rate);
    point.load = in.load_is_ribbon.x;
    point.wetness = mix(in.wetness_pulses.x, in.wetness_pulses.y, part);
    let behind = point.distance - in.wetness_pulses.zw;
    point.pulse = select(behind.x, behind.y, abs(behind.y) < abs(behind.x));

    // Across it. A stroke thinner than a pixel is drawn a pixel wide and fainter, which does not
    // shimmer.
    let radius = mix(in.radius_distance.x, in.radius_distance.y, part);
    let drawn_radius = max(radius, 0.5);
    let from_center = sqrt(dot(offset, offset));
    let chord = in.ends.zw - in.ends.xy;
    // The sign of the cross product tells the side.
    let is_on_right = chord.x * offset.y > chord.y * offset.x;
    point.radius = radius * pixel_length;
    point.across = select(-from_center, from_center, is_on_right) / drawn_radius;
    point.normal = offset / drawn_radius;
    // From 1, half a pixel inside the edge, to 0, half a pixel outside it.
    point.coverage = saturate(drawn_radius + 0.5 - from_center) * radius / drawn_radius;

    // The same for the whole span.
    point.custom = in.custom;
    point.color = in.color;
    point.pixel = pixel_length;
    point.length = in.style.z;
    point.colors = in.palette;
    return point;
}

// The pixel's colour, with straight alpha, which is 0 if a neighbour paints it.
fn shade(in: Segment) -> vec4f {
    let projection = nearest(in.position.xy, in.ends.xy, in.ends.zw);
    let offset = projection.xy;
    let part = projection.z;
    let belongs_to_neighbour = jam_neighbour_is_nearer(in, offset, part);
    let point = jam_material_point(in, offset, part);
    let color = saturate(material(point));

    // A ribbon narrows as it ages, so it keeps its alpha until the last eighth of the fade.
    let is_ribbon = in.load_is_ribbon.y;
    let opacity = saturate((1.0 - point.faded) * (1.0 + 7.0 * is_ribbon));
    return vec4f(color.rgb, select(color.a * opacity, 0.0, belongs_to_neighbour));
}

// A colour as the blend stage takes it: premultiplied, and with no alpha if it is additive.
fn blended(color: vec4f) -> vec4f {
    // An sRGB target encodes what it is given, so decode first, by the standard's formula.
    let curved = pow((color.rgb + 0.055) / 1.055, vec3f(2.4));
    let linear = select(curved, color.rgb / 12.92, color.rgb <= vec3f(0.04045));
    let rgb = select(color.rgb, linear, SRGB_TARGET);
    return vec4f(rgb * color.a, select(color.a, 0.0, ADDITIVE));
}

@fragment
fn opaque(in: Segment) -> @location(0) vec4f {
    return blended(shade(in));
}

// A translucent trail is drawn twice, so that each pixel is painted once. The first pass, `rank`,
// leaves each pixel's highest alpha in the depth buffer and marks the pixel in the stencil. The
// second, `translucent`, paints the first fragment that reaches that alpha, and removes the mark.
struct Ranked {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// The pixel's colour, and its alpha plus `margin` as a depth. Each trail of the frame has its own
// layer of the depth range, above those before it, so the buffer needs no clearing between trails.
fn ranked(in: Segment, margin: f32) -> Ranked {
    // An alpha below this rounds to 0 in eight bits.
    const INVISIBLE = 0.002;
    // Keeps the greatest alpha and its margin below the next layer.
    const LAYER_SHARE = 0.98;
    const LAYERS = 4096.0;

    let color = shade(in);
    if color.a < INVISIBLE {
        discard;
    }
    let depth_layer = in.style.w;
    return Ranked(blended(color), (depth_layer + (color.a + margin) * LAYER_SHARE) / LAYERS);
}

@fragment
fn rank(in: Segment) -> Ranked {
    return ranked(in, 0.0);
}

@fragment
fn translucent(in: Segment) -> Ranked {
    // The margin lets the winner of the first pass win again, even if it is rounded differently.
    return ranked(in, 0.002);
}
