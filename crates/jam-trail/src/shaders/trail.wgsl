// An instance is one chunk: up to 12 segments, each a quad around a tapered capsule. All data lies in slots of 16
// texels, which `cache.rs` lays out.
//
// A pixel is painted by the nearest of three neighbouring segments only. That gives round joins with no gap and no
// overlap, shading that runs on through them, and quads that need not cover each other.

@group(0) @binding(0) var data: texture_2d<u32>;

fn bits(slot: u32, index: u32) -> vec4u {
    return textureLoad(data, vec2u((slot % 64u) * 16u + index, slot / 64u), 0);
}

fn numbers(slot: u32, index: u32) -> vec4f {
    return bitcast<vec4f>(bits(slot, index));
}

struct Segment {
    @builtin(position) position: vec4f,
    // In pixels: its own ends, and the far ends of its neighbours, or its own again where it has none.
    @location(0) @interpolate(flat, either) ends: vec4f,
    @location(1) @interpolate(flat, either) neighbours: vec4f,
    // At each end: the radius in pixels and the distance; then the age and the distance to the tip.
    @location(2) @interpolate(flat, either) shape: vec4f,
    @location(3) @interpolate(flat, either) life: vec4f,
    // The wetness at each end, and where two pulses are.
    @location(4) @interpolate(flat, either) state: vec4f,
    // A pixel's length, 1 over the fade's time, the material's length, and the trail's layer in the depth buffer.
    @location(5) @interpolate(flat, either) style: vec4f,
    @location(6) @interpolate(flat, either) color: vec4f,
    @location(7) @interpolate(flat, either) custom: vec4f,
    @location(8) @interpolate(flat, either) colors: vec4u,
    // The load, and 1 if it narrows as it ages and so need not fade.
    @location(9) @interpolate(flat, either) extra: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) chunk: u32) -> Segment {
    var out: Segment;
    out.position = vec4f(2.0, 2.0, 0.0, 1.0);
    let header = bits(chunk, 0u);
    let segment = index / 4u;
    if segment >= header.x {
        return out;
    }
    let carried = numbers(header.y, 0u);
    let fork = numbers(header.y, 1u);
    let own = numbers(header.y, 2u);
    let view = numbers(header.z, 0u);
    let frame = numbers(header.z, 1u);
    let curve = numbers(header.z, 2u);
    let extra = numbers(header.z, 3u);
    let now = view.w;

    let a = numbers(chunk, segment + 2u);
    var b = numbers(chunk, segment + 3u);
    var next = numbers(chunk, segment + 4u);
    if a.w > now {
        return out;
    }
    if b.w > now {
        b = mix(a, b, (now - a.w) / (b.w - a.w));
        next = b;
    } else if next.w > now {
        next = mix(b, next, (now - b.w) / (next.w - b.w));
    }
    let origin = view.xyxy;
    let stretch = numbers(header.z, 5u).xyxy;
    out.ends = (vec4f(a.xy, b.xy) * stretch - origin) * view.z + frame.xyxy / 2.0;
    out.neighbours = (vec4f(numbers(chunk, segment + 1u).xy, next.xy) * stretch - origin) * view.z + frame.xyxy / 2.0;
    out.custom = numbers(header.y, 3u);

    // After a fork, a span takes a short way to go from its parent's load, reach, width and wetness to its own.
    let distance = vec2f(a.z, b.z);
    let left = smoothstep(vec2f(0.0), vec2f(1.0), (distance - fork.z) * fork.w);
    let load = mix(vec2f(fork.x), vec2f(carried.x), left);
    let to_tip = mix(vec2f(fork.y), vec2f(carried.y), left) - distance;
    let age = now - vec2f(a.w, b.w);
    let faded = saturate(age * frame.z);
    var point: TrailPoint;
    point.wetness = carried.z;
    point.custom = out.custom;
    point.distance = distance.x;
    point.to_tip = to_tip.x;
    point.age = age.x;
    point.faded = faded.x;
    point.load = load.x;
    let width_a = width_of(point, u32(extra.w), curve);
    point.distance = distance.y;
    point.to_tip = to_tip.y;
    point.age = age.y;
    point.faded = faded.y;
    point.load = load.y;
    let width = vec2f(width_a, width_of(point, u32(extra.w), curve)) * mix(vec2f(own.z), vec2f(carried.w), left);
    let swollen = select(vec2f(1.0), 1.0 - 0.9 * exp(-2.0 * age / max(curve.w, 1e-9)), curve.w > 0.0);
    let radius = max(width * swollen * view.z / 2.0, vec2f(0.0));

    out.shape = vec4f(radius, distance);
    out.life = vec4f(age, to_tip);
    out.state = vec4f(mix(vec2f(own.w), vec2f(carried.z), saturate((distance - fork.z) * fork.w * 0.5)), own.xy);
    out.extra = vec2f(carried.x, f32(extra.w == 2.0));
    out.style = vec4f(1.0 / view.z, frame.z, extra.z, frame.w);
    out.color = numbers(header.y, 4u);
    out.colors = bits(header.z, 4u);

    let halo = extra.xy * f32(!FINE);
    let reach = max(max(radius.x, radius.y), 0.5) * (1.0 + halo.x) + halo.y * view.z + 0.6;
    let span = out.ends.zw - out.ends.xy;
    let along = select(vec2f(1.0, 0.0), normalize(span), dot(span, span) > 1e-12);
    let onward = out.neighbours.zw - out.ends.zw;
    var corner = out.ends.xy - along * select(reach, 0.1, any(out.neighbours.xy != out.ends.xy));
    if (index & 2u) != 0u {
        // The wedge on the outside of a bend belongs to the segment before it.
        let bend = abs(along.x * onward.y - along.y * onward.x) / max(length(onward), 1e-9);
        corner = out.ends.zw + along * (0.1 + reach * select(1.0, bend, dot(along, onward) > 0.0));
    }
    corner += vec2f(-along.y, along.x) * select(-reach, reach, (index & 1u) != 0u);
    out.position = vec4f((corner / frame.xy * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
    return out;
}

// From the nearest place on a segment to `pixel`, and how far along that place is.
fn nearest(pixel: vec2f, a: vec2f, b: vec2f) -> vec3f {
    let span = b - a;
    let part = saturate(dot(pixel - a, span) / max(dot(span, span), 1e-12));
    return vec3f(pixel - a - span * part, part);
}

// The pixel's colour, with straight alpha, which is 0 if a neighbour paints it.
fn shade(in: Segment) -> vec4f {
    let pixel = in.position.xy;
    let own = nearest(pixel, in.ends.xy, in.ends.zw);
    let before = nearest(pixel, in.neighbours.xy, in.ends.xy);
    let after = nearest(pixel, in.ends.zw, in.neighbours.zw);
    // On a tie both paint, so that rounding can leave no pinhole.
    let squared = dot(own.xy, own.xy);
    let bar = squared * 0.99999 - 0.0001;
    let follows = any(in.neighbours.xy != in.ends.xy);
    let yields = (follows && (own.z <= 0.0 || dot(before.xy, before.xy) < bar)) || dot(after.xy, after.xy) < bar;

    let off = sqrt(squared);
    let radius = mix(in.shape.x, in.shape.y, own.z);
    // A stroke thinner than a pixel is drawn a pixel wide and fainter, which does not shimmer.
    let drawn = max(radius, 0.5);
    let span = in.ends.zw - in.ends.xy;
    var point: TrailPoint;
    point.distance = mix(in.shape.z, in.shape.w, own.z);
    point.age = mix(in.life.x, in.life.y, own.z);
    point.to_tip = mix(in.life.z, in.life.w, own.z);
    point.faded = saturate(point.age * in.style.y);
    point.load = in.extra.x;
    point.wetness = mix(in.state.x, in.state.y, own.z);
    point.custom = in.custom;
    point.color = in.color;
    point.pixel = in.style.x;
    point.radius = radius * in.style.x;
    point.across = select(-off, off, span.x * own.y > span.y * own.x) / drawn;
    point.normal = own.xy / drawn;
    point.coverage = saturate(drawn + 0.5 - off) * radius / drawn;
    let pulses = point.distance - in.state.zw;
    point.pulse = select(pulses.x, pulses.y, abs(pulses.y) < abs(pulses.x));
    point.length = in.style.z;
    point.colors = in.colors;
    let color = saturate(material(point));
    return vec4f(color.rgb, select(color.a * saturate((1.0 - point.faded) * (1.0 + 7.0 * in.extra.y)), 0.0, yields));
}

fn blended(color: vec4f) -> vec4f {
    let linear = select(pow((color.rgb + 0.055) / 1.055, vec3f(2.4)), color.rgb / 12.92, color.rgb <= vec3f(0.04045));
    return vec4f(select(color.rgb, linear, SRGB_TARGET) * color.a, select(color.a, 0.0, ADDITIVE));
}

@fragment
fn opaque(in: Segment) -> @location(0) vec4f {
    return blended(shade(in));
}

// A translucent trail is drawn twice. The first pass leaves each pixel's highest alpha in the depth buffer and marks
// it in the stencil. The second paints the first fragment that reaches that alpha, and takes the mark away.
struct Ranked {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn ranked(in: Segment, margin: f32) -> Ranked {
    let color = shade(in);
    if color.a < 0.002 {
        discard;
    }
    return Ranked(blended(color), (in.style.w + (color.a + margin) * 0.98) / 4096.0);
}

@fragment
fn rank(in: Segment) -> Ranked {
    return ranked(in, 0.0);
}

@fragment
fn translucent(in: Segment) -> Ranked {
    return ranked(in, 0.002);
}
