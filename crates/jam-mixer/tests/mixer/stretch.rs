//! Songs at other speeds than 1.

use crate::{SAMPLE_RATE, largest_step, mono, peak, render, snr_db, song, tone};
use jam_mixer::jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::{Mixer, Playback, Sound, Stretch};

/// The left channel of the first `length` frames of a song.
fn play(map: &TempoMap, layers: Vec<Sound>, stretch: Stretch, length: usize) -> Vec<f32> {
    let (mut mixer, mut renderer) = Mixer::new();
    let mut playback = Playback::new(map.clone());
    playback.stretch = stretch;
    mixer.play_song(&song(map, layers), playback);
    render(&mut renderer, length)
}

fn frame_of(map: &TempoMap, beat: f64) -> usize {
    map.frame_of(Beats(beat)).0 as usize
}

/// A high-pass filter. It leaves 6 kHz at 0.59 of its level, and all but removes low notes.
fn second_difference(samples: &[f32]) -> Vec<f32> {
    let triples = samples.array_windows();
    triples.map(|[a, b, c]| a - 2.0 * b + c).collect()
}

/// Where each burst of sound starts. Loud samples within 10 ms of a start belong to that burst.
fn burst_starts(samples: &[f32]) -> Vec<usize> {
    let mut starts = Vec::new();
    for (frame, sample) in samples.iter().enumerate() {
        let is_new = starts.last().is_none_or(|&last| frame > last + 480);
        if is_new && sample.abs() > 0.03 {
            starts.push(frame);
        }
    }
    starts
}

#[test]
fn every_hit_lands_once_and_whole_within_a_millisecond_as_the_song_speeds_up() {
    // A bar of high drum hits over a low chord.
    const BAR_FRAMES: usize = 101_947;
    let written = TempoMap::new(113.0).unwrap().with_loop(Beats(4.0)).unwrap();
    // On the beat, on a sixteenth, on a triplet, and off any grid.
    let hit_beats = [0.0, 1.0, 1.25, 2.0, 2.0 + 2.0 / 3.0, 3.0, 3.41];
    let hit_frames = hit_beats.map(|beat| frame_of(&written, beat));
    let drums = mono(BAR_FRAMES, |frame| {
        let latest_hit = hit_frames.iter().rfind(|&&hit| hit <= frame).unwrap();
        let age = frame - latest_hit;
        // Two frames are a quarter of a cycle, so a hit starts at its peak.
        0.4 * tone(6000.0, age + 2) * (-(age as f32) / 150.0).exp()
    });
    let chord = mono(BAR_FRAMES, |frame| {
        0.2 * tone(113.0 * 2.0, frame) + 0.1 * tone(113.0 * 3.0, frame)
    });
    // The speed rises by 0.1 with each bar, from 0.5 to 2.
    let mut map = written.starting_at(Seconds(0.1), 0.5);
    for bar in 1..16 {
        map.set_speed(Beats(f64::from(bar) * 4.0), f64::from(5 + bar) / 10.0);
    }

    let almost_18_bars = frame_of(&map, 71.9);
    let out = play(&map, vec![drums, chord], Stretch::HoldPitch, almost_18_bars);

    let mut expected = Vec::new();
    for bar in 0..18 {
        for beat in hit_beats {
            expected.push(frame_of(&map, f64::from(bar) * 4.0 + beat));
        }
    }
    let treble = second_difference(&out);
    let found = burst_starts(&treble);
    assert_eq!(found.len(), expected.len());
    for (found, due) in found.into_iter().zip(expected) {
        let error = found.abs_diff(due);
        assert!(error < 48, "a hit due on {due} came on {found}");
        // A hit that is whole peaks at about 0.4 × 0.59.
        let level = peak(&treble[found + 4..found + 100]);
        assert!(
            (0.2..0.26).contains(&level),
            "the hit on {due} lost its shape"
        );
    }
}

#[test]
fn a_held_note_keeps_its_level_and_changes_pitch_only_on_tape() {
    let note = mono(240_000, |frame| 0.5 * tone(440.0, frame));
    for speed in [0.5, 1.1, 1.5, 2.0] {
        let map = TempoMap::default().starting_at(Seconds(0.0), speed);
        for (stretch, hz) in [(Stretch::HoldPitch, 440.0), (Stretch::Tape, 440.0 * speed)] {
            let out = play(&map, vec![note.clone()], stretch, 96_000);

            let second = &out[24_000..72_000];
            // A pitch that is one cent off drifts by a quarter of a cycle in this second, which
            // would give less than 7 dB.
            let snr = snr_db(second, hz, SAMPLE_RATE);
            assert!(snr > 40.0, "{stretch:?} at {speed}");
            assert!((peak(second) - 0.5).abs() < 0.01);
        }
    }
}

#[test]
fn changes_of_speed_make_no_click_and_speed_1_is_untouched_again() {
    let note = |frame| 0.5 * tone(201.0, frame);
    // The fast part and the slow part cancel out, so beat 4 is still on frame 96,000.
    let mut map = TempoMap::default();
    map.set_speed(Beats(1.0), 1.5);
    map.set_speed(Beats(2.5), 0.75);
    map.set_speed(Beats(4.0), 1.0);

    let out = play(&map, vec![mono(240_000, note)], Stretch::HoldPitch, 144_000);

    // The note itself has steps of 0.013.
    assert!(largest_step(&out) < 0.018);
    assert!((96_000..136_000).all(|frame| out[frame] == note(frame)));
}
