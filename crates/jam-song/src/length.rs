//! How long a song is.

use jam_clock::{Beats, Frames, Seconds, TempoMap};
use jam_mixer::Song;

/// The index of the section that plays at `beat`, or that the song has ended with.
pub fn section_at(map: &TempoMap, beat: Beats) -> usize {
    map.passes(beat).next().map_or(0, |pass| pass.section)
}

/// Where the music, played on from `beat`, ends or comes to a section for the second time.
pub fn end_of_round(map: &TempoMap, beat: Beats) -> Beats {
    let mut played = Vec::new();
    let mut end = beat;
    for pass in map.passes(beat) {
        if played.contains(&pass.section) {
            break;
        }
        played.push(pass.section);
        end = pass.beats.end;
    }
    end
}

/// How long the song rings on, in song time, if it ends at `beat`.
pub fn tail_at(song: &Song, map: &TempoMap, beat: Beats) -> Seconds {
    if !map.position(beat).has_ended {
        return Seconds(0.0);
    }
    Frames(song.sections()[section_at(map, beat)].tail).to_seconds()
}
