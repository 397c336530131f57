//! How long a song is.

use jam_clock::{Beats, Seconds};
use jam_mixer::Song;

/// Where the song's first pass ends: at the end of its loop, or else of its longest layer.
pub fn end_of(song: &Song) -> Beats {
    let map = song.plan().map();
    if let Some(length) = map.loop_length() {
        return length;
    }
    let mut end = Seconds(0.0);
    for layer in song.layers() {
        end = end.max(layer.sound().length() - layer.offset());
    }
    map.beat_at_song_time(end)
}
