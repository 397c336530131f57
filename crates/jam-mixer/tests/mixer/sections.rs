//! Songs that branch, with the mixer alone. jam-sim's tests show each feature, and the laws.

use crate::loading::wav;
use crate::{index_of_max, render, tone};
use jam_mixer::jam_clock::{Beats, Frames, Seconds};
use jam_mixer::{
    Effect, Layer, Manifest, Mixer, Play, Playback, Renderer, Song, SongLayout, SongLoader, Sound,
    SoundLoader,
};

/// Two sections of two bars. Each is a quiet tone with one click, on its first beat.
fn song() -> Song {
    let manifest = "
        bpm = 120
        layer = [{ name = 'band' }]
        section = [
            { name = 'verse', bars = 2, files = { band = '220' } },
            { name = 'chorus', bars = 2, bpm = 137, files = { band = '330' } },
        ]";
    let loader = SongLoader::new(Manifest::parse("", manifest).unwrap(), |file| {
        let hz = file.parse().unwrap();
        let mut samples = Vec::from_iter((0..192_000).map(|frame| 0.02 * tone(hz, frame)));
        samples[0] = 0.8;
        SoundLoader::from_bytes(file, wav(48_000, &samples))
    });
    loader.unwrap().finish().unwrap()
}

/// Plays `song` at `speed`, and asks for the chorus a quarter of a second in. It begins on beat 4.
fn branch(song: &Song, speed: f64) -> (Mixer, Renderer) {
    let (mut mixer, mut renderer) = Mixer::new();
    let map = song.plan().map().clone().starting_at(Seconds(0.0), speed);
    mixer.play_song(song, Playback::new(map));
    render(&mut renderer, 12_000);
    let asked = mixer.edit_song(|map, jump| map.go_to("chorus", jump));
    assert_eq!(asked, Some(Ok(Beats(4.0))));
    (mixer, renderer)
}

/// The stream frame of the loudest of the next 48,000.
fn next_click(renderer: &mut Renderer) -> i64 {
    renderer.position().0 + index_of_max(&render(renderer, 48_000)) as i64
}

#[test]
fn a_section_begins_within_a_millisecond_of_its_beat_at_any_speed_and_after_any_seek() {
    let song = song();
    for speed in [0.5, 0.8, 1.0, 1.3, 2.0] {
        let due = (96_000.0 / speed) as i64;
        for seek_before in [30_000, 4321, 1000] {
            let (_mixer, mut renderer) = branch(&song, speed);

            renderer.seek(Frames(due - seek_before));
            let error = next_click(&mut renderer) - due;

            let allowed = if speed == 1.0 { 0 } else { 48 };
            assert!(error.abs() <= allowed, "{error} frames at speed {speed}");
        }
    }
}

#[test]
fn a_sound_on_a_beat_moves_with_it_when_the_song_branches() {
    let (mut mixer, mut renderer) = branch(&song(), 1.0);
    mixer.add_effect("tick", Effect::new(Sound::from_frames(vec![[0.5; 2]])));

    mixer.play_on_beat("tick", Beats(6.0), Play::now()).unwrap();
    mixer.edit_song(|map, jump| map.go_to("verse", jump));
    renderer.seek(Frames(100_000));

    // In the chorus it would have come at 138,044.
    assert_eq!(next_click(&mut renderer), 144_000);
}

#[test]
fn a_song_sounds_the_same_after_the_trip_to_a_browsers_audio_thread() {
    let song = song();

    let message = serde_json::to_string(&SongLayout::of(&song)).unwrap();
    let layout: SongLayout = serde_json::from_str(&message).unwrap();
    let arrived = layout.with_sounds(song.stems().iter().map(Layer::sound));

    let output = |song| render(&mut branch(song, 1.3).1, 200_000);
    assert_eq!(output(&arrived), output(&song));
}
