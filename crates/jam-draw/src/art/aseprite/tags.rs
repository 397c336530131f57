//! Which frames a tag plays, in which order.
//!
//! An error here is a sentence that lacks only the file's name at its start.

use super::json::{Direction, Export, Frame, Tag};

/// The most frames that a tag may play, with all its repeats.
const MAX_FRAMES: usize = 10_000;

/// The numbers of the frames that `tag` plays, in a sheet of `frame_count`.
pub(super) fn frame_order(tag: &Tag, frame_count: usize) -> Result<Vec<usize>, String> {
    let Tag { name, from, to, .. } = tag;
    if from > to || *to >= frame_count {
        return Err(format!(
            "has the tag {name:?} from frame {from} to {to}, counting from 0, but only \
             {frame_count} frames. Export all frames, without \"Ignore Empty\"."
        ));
    }
    let mut pass: Vec<usize> = (*from..=*to).collect();
    if matches!(
        tag.direction,
        Direction::Reverse | Direction::PingpongReverse
    ) {
        pass.reverse();
    }
    let bounces = pass.len() > 1
        && matches!(
            tag.direction,
            Direction::Pingpong | Direction::PingpongReverse
        );

    // For Aseprite, each way of a ping-pong is one pass.
    let repeats = repeats(tag)?;
    let passes = repeats.unwrap_or(if bounces { 2 } else { 1 });
    if passes.saturating_mul(pass.len()) > MAX_FRAMES {
        return Err(format!(
            "has the tag {name:?}, which plays more than {MAX_FRAMES} frames. \
             Untick its \"Repeat\", and it loops."
        ));
    }
    let mut order = pass.clone();
    for _ in 1..passes {
        if bounces {
            // The frame at which it turns is not shown twice.
            pass.reverse();
            order.pop();
        }
        order.extend(&pass);
    }
    if bounces && repeats.is_none() {
        // Nor is the frame at which it starts again.
        order.pop();
    }
    Ok(order)
}

/// How many passes `tag` plays. `None` if it loops.
pub(super) fn repeats(tag: &Tag) -> Result<Option<usize>, String> {
    let Some(text) = &tag.repeat else {
        return Ok(None);
    };
    match text.parse() {
        Ok(0) => Ok(None),
        Ok(count) => Ok(Some(count)),
        Err(_) => Err(format!(
            "repeats the tag {:?} {text:?} times, which is no whole number.",
            tag.name
        )),
    }
}

/// Refuses an export whose frames are not those that its tags count. The frames' names show that.
pub(super) fn check_numbering(export: &Export) -> Result<(), String> {
    let mut layers_in_names = 0;
    for layer in &export.meta.layers {
        let in_name = format!("({})", layer.name);
        let is_of_layer = |frame: &Frame| frame.filename.contains(&in_name);
        layers_in_names += usize::from(export.frames.iter().any(is_of_layer));
    }
    if layers_in_names > 1 {
        return Err("has each layer apart. Export it without \"Split Layers\".".to_owned());
    }

    let tags = &export.meta.frame_tags;
    for (index, tag) in tags.iter().enumerate() {
        if tags[..index].iter().any(|other| other.name == tag.name) {
            return Err(format!("has two tags named {:?}. Rename one.", tag.name));
        }
    }
    for [frame, next] in export.frames.array_windows() {
        if let Some((title, number)) = title_and_number(frame)
            && let Some((next_title, next_number)) = title_and_number(next)
            && next_title == title
            && next_number.saturating_sub(number) > 1
            && !tags.is_empty()
        {
            return Err(format!(
                "skips from {:?} to {:?}, so its tags may mean other frames. \
                 Export it without \"Ignore Empty\".",
                frame.filename, next.filename
            ));
        }
    }
    Ok(())
}

/// The parts of a name such as `hero 3.aseprite`.
fn title_and_number(frame: &Frame) -> Option<(&str, usize)> {
    let (stem, _ending) = frame.filename.rsplit_once('.')?;
    let (title, number) = stem.rsplit_once(' ')?;
    Some((title, number.parse().ok()?))
}
