// The passes of `Canvas::effects`. Only the last, which combines them, runs at full size.
//
// A vertex's `uv` says where its numbers start in the data texture. Each fragment shader names
// them as the Rust that writes them does. Colours are premultiplied.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;
@group(2) @binding(0) var second: texture_2d<f32>;
@group(2) @binding(1) var second_sampler: sampler;
@group(3) @binding(0) var third: texture_2d<f32>;
@group(3) @binding(1) var third_sampler: sampler;

// `LIGHT_RANGE` in `light.rs`: the brightness that white stands for in a light map.
const LIGHT_RANGE = 255.0 / 127.0;
// How bright each primary looks, from ITU-R BT.709.
const LUMA = vec3f(0.2126, 0.7152, 0.0722);

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) a: vec4f,
    @location(2) @interpolate(flat, either) b: vec4f,
    @location(3) @interpolate(flat, either) c: vec4f,
    @location(4) @interpolate(flat, either) d: vec4f,
    @location(5) @interpolate(flat, either) e: vec4f,
}

@vertex
fn vertex(@location(0) clip: vec2f, @location(1) record: vec2f) -> Fragment {
    let first = u32(record.x);
    return Fragment(
        vec4f(clip, 0.0, 1.0),
        jam_target_uv(clip),
        jam_numbers(first),
        jam_numbers(first + 1u),
        jam_numbers(first + 2u),
        jam_numbers(first + 3u),
        jam_numbers(first + 4u),
    );
}

fn source_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, source_sampler, uv, 0.0);
}

fn second_at(uv: vec2f) -> vec3f {
    return textureSampleLevel(second, second_sampler, uv, 0.0).rgb;
}

// Where `second` is the light map.
fn lighting_at(uv: vec2f) -> vec3f {
    return second_at(uv) * LIGHT_RANGE;
}

// Where `third` is the finished bloom.
fn glow_at(uv: vec2f) -> vec3f {
    return textureSampleLevel(third, third_sampler, uv, 0.0).rgb;
}

// Adds one light to the light map.
@fragment
fn light(in: Fragment) -> @location(0) vec4f {
    let center = in.a.xy;
    let radii = in.a.zw;
    let color = in.b.rgb;
    let direction = in.c.xy;
    let dark_cosine = in.c.z;
    let bright_cosine = in.c.w;

    // The falloff is `(1 - d²)³`: a bell that reaches 0 at the radius.
    let offset = (in.uv - center) / radii;
    let bell = max(1.0 - dot(offset, offset), 0.0);
    let cosine = dot(offset, direction) / max(length(offset), 1e-5);
    let cone = smoothstep(dark_cosine, bright_cosine, cosine);
    return vec4f(color * bell * bell * bell * cone / LIGHT_RANGE, 0.0);
}

// Shrinks the scene, and keeps only what is bright once it is lit. `second` is the light map.
@fragment
fn find_bright(in: Fragment) -> @location(0) vec4f {
    let texel = in.a.xy;
    let taps = in.a.z;
    let threshold = in.a.w;
    let has_lights = in.b.x > 0.0;

    var lighting = vec3f(1.0);
    if has_lights {
        lighting = lighting_at(in.uv);
    }
    // Each tap is tested by itself, so that a small spark is not averaged away.
    var sum = vec3f(0.0);
    for (var y = 0.5; y < taps; y += 1.0) {
        for (var x = 0.5; x < taps; x += 1.0) {
            let tap = source_at(in.uv + (vec2f(x, y) / taps - 0.5) * texel).rgb * lighting;
            let brightness = max(tap.r, max(tap.g, tap.b));
            sum += tap * saturate((brightness - threshold) / (1.0 - threshold));
        }
    }
    return vec4f(sum / (taps * taps), 1.0);
}

// The mean of four bilinear taps, at the corners of a square that reaches `reach` from `uv`.
fn blurred(uv: vec2f, reach: vec2f) -> vec3f {
    let other_diagonal = vec2f(reach.x, -reach.y);
    let sum = source_at(uv - reach) + source_at(uv + reach)
        + source_at(uv - other_diagonal) + source_at(uv + other_diagonal);
    return sum.rgb / 4.0;
}

// Halves a level of the bloom.
@fragment
fn shrink(in: Fragment) -> @location(0) vec4f {
    let reach = in.a.xy;
    return vec4f(blurred(in.uv, reach), 1.0);
}

// Doubles a level of the bloom, and mixes it with `second`, the sharper level of that size.
@fragment
fn enlarge(in: Fragment) -> @location(0) vec4f {
    let reach = in.a.xy;
    let spread = in.a.z;
    return vec4f(mix(second_at(in.uv), blurred(in.uv, reach), spread), 1.0);
}

// All the stock effects in one pass, given what the light map and the bloom have for the pixel.
fn combined(in: Fragment, lighting: vec3f, glow: vec3f) -> vec4f {
    let shadows = in.a.rgb;
    let saturation = in.a.w;
    let highlights = in.b.rgb;
    let contrast = in.b.w;
    let flash = in.c;
    let bloom = in.d.x;
    let vignette = in.d.y;
    let scanlines = in.d.z;
    let first_row = in.e.x;
    let rows_per_line = in.e.y;
    let bright_share = in.e.z;

    let scene = textureLoad(source, vec2i(in.position.xy), 0);
    var color = scene.rgb * lighting + glow * bloom;

    // This comes before the grade cuts off what is brighter than white, so lamps still shine.
    // The distance is 0 in the middle, 0.5 half way along an edge, and 1 in a corner.
    let from_center = 2.0 * dot(in.uv - 0.5, in.uv - 0.5);
    color *= 1.0 - vignette * smoothstep(0.1, 1.0, from_center);

    // The grade. In a layer that is partly transparent, each constant is premultiplied too.
    color = mix(vec3f(dot(color, LUMA)), color, saturation);
    color = saturate(mix(vec3f(0.5 * scene.a), color, contrast));
    color = shadows * scene.a + (highlights - shadows) * color;

    color = mix(color, flash.rgb * scene.a, flash.a);

    let line_phase = fract((in.position.y - first_row) / rows_per_line);
    color *= 1.0 - scanlines * step(bright_share, line_phase);
    return vec4f(color, scene.a);
}

// There is a shader for each set of textures. llvmpipe would read a texture even in a branch that no
// pixel takes, and each of the two takes a quarter of the pass's time.

@fragment
fn combine(in: Fragment) -> @location(0) vec4f {
    return combined(in, vec3f(1.0), vec3f(0.0));
}

@fragment
fn combine_lights(in: Fragment) -> @location(0) vec4f {
    return combined(in, lighting_at(in.uv), vec3f(0.0));
}

@fragment
fn combine_bloom(in: Fragment) -> @location(0) vec4f {
    return combined(in, vec3f(1.0), glow_at(in.uv));
}

@fragment
fn combine_both(in: Fragment) -> @location(0) vec4f {
    return combined(in, lighting_at(in.uv), glow_at(in.uv));
}
