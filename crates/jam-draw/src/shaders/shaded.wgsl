// Draws a sprite, shape or layer that has a game's own shader, a flash, an outline or a mask.
//
// A vertex's `uv` is no place in the atlas here: it says where its `ShadingRecord` starts in the
// data texture. So things with different numbers still share a draw call.
//
// A game's code is joined to this, so every name starts with `jam_` to keep clear of its own.

@group(0) @binding(0) var jam_image: texture_2d<f32>;
@group(0) @binding(1) var jam_image_sampler: sampler;
@group(2) @binding(0) var jam_mask: texture_2d<f32>;
@group(2) @binding(1) var jam_mask_sampler: sampler;

// `Beyond` and `MaskMode` in `shading.rs`.
const JAM_SMOOTH_EDGE = 0.0;
const JAM_HARD_EDGE = 1.0;
const JAM_NO_MASK = 0.0;
const JAM_KEEP_INSIDE = 1.0;

// The directions in which an outline looks for the image.
const JAM_OUTLINE_DIRECTIONS = 16;
const JAM_TAU = 6.2831853;

struct JamFragment {
    @builtin(position) clip: vec4f,
    // Premultiplied. Its alpha has the fade and a shape's anti-aliasing.
    @location(0) tint: vec4f,
    @location(1) uv_position: vec4f,
    @location(2) mask_uv_size: vec4f,
    // The image's corners in its texture.
    @location(3) @interpolate(flat, either) image_area: vec4f,
    @location(4) @interpolate(flat, either) first_numbers: vec4f,
    @location(5) @interpolate(flat, either) last_numbers: vec4f,
    @location(6) @interpolate(flat, either) flash: vec4f,
    @location(7) @interpolate(flat, either) outline_color: vec4f,
    @location(8) @interpolate(flat, either) outline_reach_rings_edge: vec4f,
    @location(9) @interpolate(flat, either) time_beat_bar_beat_in_bar: vec4f,
    // The mask's mode, and whether it is additive, motion is reduced, and it is pixelated.
    @location(10) @interpolate(flat, either) modes: vec4f,
}

@vertex
fn jam_vertex(
    @location(0) clip: vec2f,
    @location(1) record: vec2f,
    @location(2) tint: vec4f,
) -> JamFragment {
    let first = u32(record.x);
    let to_uv = jam_numbers(first);
    let corner_size = jam_numbers(first + 1u);
    let mask_corner_size = jam_numbers(first + 2u);
    let target_size_world_corner = jam_numbers(first + 3u);
    let pixel_length = jam_numbers(first + 12u).x;

    let pixel = jam_target_uv(clip) * target_size_world_corner.xy;
    let uv = mat2x2f(to_uv.xy, to_uv.zw) * (pixel - corner_size.xy);
    let position = target_size_world_corner.zw + pixel * pixel_length;
    let mask_uv = (pixel - mask_corner_size.xy) / mask_corner_size.zw;
    return JamFragment(
        vec4f(clip, 0.0, 1.0),
        tint,
        vec4f(uv, position),
        vec4f(mask_uv, corner_size.zw),
        jam_numbers(first + 4u),
        jam_numbers(first + 5u),
        jam_numbers(first + 6u),
        jam_numbers(first + 7u),
        jam_numbers(first + 8u),
        jam_numbers(first + 9u),
        jam_numbers(first + 10u),
        jam_numbers(first + 11u),
    );
}

// What `jam_sample` needs. A game's code calls it through `image`, which takes only a place.
var<private> jam_image_area: vec4f;
var<private> jam_texel: vec2f;
var<private> jam_edge: f32;

// The image's premultiplied colour at `uv`. It never reads the image's neighbours in the atlas.
fn jam_sample(uv: vec2f) -> vec4f {
    let low = jam_image_area.xy;
    let high = jam_image_area.zw;
    let at = mix(low, high, uv);
    let inside = min(max(at, low + 0.5 * jam_texel), high - 0.5 * jam_texel);
    let color = textureSampleLevel(jam_image, jam_image_sampler, inside, 0.0);

    let texels_from_edge = min(at - low, high - at) / jam_texel;
    var coverage = vec2f(1.0);
    coverage = select(coverage, saturate(texels_from_edge + 0.5), jam_edge == JAM_SMOOTH_EDGE);
    coverage = select(coverage, step(vec2f(0.0), texels_from_edge), jam_edge == JAM_HARD_EDGE);
    return color * coverage.x * coverage.y;
}

// Undoes premultiplying. Added light has no alpha, so it gets the least that can hold it.
fn jam_straight(color: vec4f) -> vec4f {
    let alpha = max(max(color.r, color.g), max(color.b, color.a));
    return vec4f(color.rgb / max(alpha, 1e-5), alpha);
}

// Runs the game's shader on a pixel whose straight colour is `color`. The result is premultiplied.
fn jam_shade(in: JamFragment, color: vec4f) -> vec4f {
    let first = in.first_numbers;
    let last = in.last_numbers;
    let music = in.time_beat_bar_beat_in_bar;
    let until_next_beat = 1.0 - fract(music.y);

    var pixel: Pixel;
    pixel.color = color;
    pixel.uv = in.uv_position.xy;
    pixel.size = in.mask_uv_size.zw;
    pixel.position = in.uv_position.zw;
    pixel.numbers = array(first.x, first.y, first.z, first.w, last.x, last.y, last.z, last.w);
    pixel.time = music.x;
    pixel.beat = music.y;
    pixel.pulse = until_next_beat * until_next_beat * until_next_beat;
    pixel.bar = music.z;
    pixel.beat_in_bar = music.w;
    pixel.reduced_motion = in.modes.z > 0.0;

    // `shader.rs` knows a wrong signature by an error in this line.
    let returned: vec4f = shade(pixel);
    let shaded = saturate(returned);
    return vec4f(shaded.rgb * shaded.a, shaded.a);
}

// The image's highest alpha within `reach` of `uv`: a dilation, sampled on some `rings`.
fn jam_dilated_alpha(uv: vec2f, reach: vec2f, rings: f32, is_pixelated: bool) -> f32 {
    var alpha = 0.0;
    for (var turn = 0; turn < JAM_OUTLINE_DIRECTIONS; turn++) {
        let angle = f32(turn) * JAM_TAU / f32(JAM_OUTLINE_DIRECTIONS);
        var direction = vec2f(cos(angle), sin(angle));
        // Square pixels get square corners.
        if is_pixelated {
            direction = round(direction);
        }
        for (var ring = 1.0; ring <= rings; ring += 1.0) {
            alpha = max(alpha, jam_sample(uv + direction * reach * ring / rings).a);
        }
    }
    return alpha;
}

fn jam_is_inside(uv: vec2f) -> f32 {
    return f32(all(uv >= vec2f(0.0)) && all(uv <= vec2f(1.0)));
}

@fragment
fn jam_fragment(in: JamFragment) -> @location(0) vec4f {
    jam_image_area = in.image_area;
    jam_texel = 1.0 / vec2f(textureDimensions(jam_image));
    jam_edge = in.outline_reach_rings_edge.w;
    let uv = in.uv_position.xy;
    let outline_rings = in.outline_reach_rings_edge.z;

    // The tint's alpha comes last, so that fades and edges work whatever a game's shader returns.
    let tint = vec4f(in.tint.rgb / max(in.tint.a, 1e-5), 1.0);
    let sampled = jam_sample(uv);
    var color = sampled * tint;
    if JAM_HAS_GAME_SHADER {
        color = jam_shade(in, jam_straight(sampled) * tint);
        // The quad was grown for the outline, and the shader has no say out there.
        color *= select(1.0, jam_is_inside(uv), outline_rings > 0.0);
    }
    color = vec4f(mix(color.rgb, in.flash.rgb * color.a, in.flash.a), color.a);

    if outline_rings > 0.0 && sampled.a < 1.0 {
        let reach = in.outline_reach_rings_edge.xy;
        let dilated = jam_dilated_alpha(uv, reach, outline_rings, in.modes.w > 0.0);
        color += in.outline_color * max(dilated - sampled.a, 0.0);
    }

    let mask_mode = in.modes.x;
    if mask_mode != JAM_NO_MASK {
        let mask_uv = in.mask_uv_size.xy;
        let mask = textureSampleLevel(jam_mask, jam_mask_sampler, mask_uv, 0.0).a;
        let inside = mask * jam_is_inside(mask_uv);
        color *= select(1.0 - inside, inside, mask_mode == JAM_KEEP_INSIDE);
    }

    // An alpha of 0 adds light.
    color.a *= 1.0 - in.modes.y;
    return color * in.tint.a;
}
