use crate::{largest_step, mono, peak, purity, render, song, tone};
use jam_mixer::jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::{Mixer, Playback, Sound, Stretch};

fn play(map: &TempoMap, layers: Vec<Sound>, stretch: Stretch, frames: usize) -> Vec<f32> {
    let (mut mixer, mut renderer) = Mixer::new();
    let mut playback = Playback::new(map.clone());
    playback.stretch = stretch;
    mixer.play_song(&song(map, layers), playback);
    render(&mut renderer, frames)
}

#[test]
fn every_hit_lands_once_and_whole_within_a_millisecond_as_the_song_speeds_up() {
    let written = TempoMap::new(113.0).unwrap().with_loop(Beats(4.0)).unwrap();
    // On the beat, on a sixteenth, on a triplet, and off any grid.
    let hits = [0.0, 1.0, 1.25, 2.0, 2.0 + 2.0 / 3.0, 3.0, 3.41];
    let starts = hits.map(|beat| written.frame_of(Beats(beat)).0 as usize);
    let drums = mono(101_947, |frame| {
        let since = frame - starts.iter().rfind(|&&start| start <= frame).unwrap();
        0.4 * tone(6000.0, since + 2) * (-(since as f32) / 150.0).exp()
    });
    let pad = mono(101_947, |frame| {
        0.2 * tone(113.0 * 2.0, frame) + 0.1 * tone(113.0 * 3.0, frame)
    });
    let mut map = written.starting_at(Seconds(0.1), 0.5);
    (1..16)
        .for_each(|pass| map.set_speed(Beats(f64::from(pass) * 4.0), f64::from(5 + pass) / 10.0));

    let out = play(
        &map,
        vec![drums, pad],
        Stretch::HoldPitch,
        map.frame_of(Beats(71.9)).0 as usize,
    );
    // The second difference all but removes the pad, and leaves the hits at 0.59 of their size.
    let treble: Vec<f32> = out
        .windows(3)
        .map(|three| three[0] - 2.0 * three[1] + three[2])
        .collect();
    let mut found = Vec::new();
    for (frame, _) in treble
        .iter()
        .enumerate()
        .filter(|(_, sample)| sample.abs() > 0.03)
    {
        if found.last().is_none_or(|&last| frame > last + 480) {
            found.push(frame);
        }
    }
    let due: Vec<usize> = (0..18)
        .flat_map(|pass| {
            hits.map(|beat| map.frame_of(Beats(f64::from(pass) * 4.0 + beat)).0 as usize)
        })
        .collect();
    assert_eq!(found.len(), due.len());
    for (found, due) in found.into_iter().zip(due) {
        assert!(
            found.abs_diff(due) < 48,
            "a hit due on {due} came on {found}"
        );
        assert!(
            (0.2..0.26).contains(&peak(&treble[found + 4..found + 100])),
            "the hit on {due} lost its shape"
        );
    }
}

#[test]
fn a_held_note_keeps_its_pitch_and_level_and_tape_does_not() {
    for speed in [0.5, 1.1, 1.5, 2.0] {
        let map = TempoMap::default().starting_at(Seconds(0.0), speed);
        for (stretch, hz) in [(Stretch::HoldPitch, 440.0), (Stretch::Tape, 440.0 * speed)] {
            let out = play(
                &map,
                vec![mono(240_000, |frame| 0.5 * tone(440.0, frame))],
                stretch,
                96_000,
            );
            // One cent off would be a quarter of a cycle in this second, and a purity under 7 dB.
            assert!(
                purity(&out[24_000..72_000], hz / 48e3) > 40.0,
                "{stretch:?} at {speed}"
            );
            assert!((peak(&out[24_000..72_000]) - 0.5).abs() < 0.01);
        }
    }
}

#[test]
fn changes_of_speed_make_no_click_and_speed_1_is_untouched_again() {
    let mut map = TempoMap::default();
    [(1.0, 1.5), (2.5, 0.75), (4.0, 1.0)]
        .into_iter()
        .for_each(|(beat, speed)| map.set_speed(Beats(beat), speed));
    let out = play(
        &map,
        vec![mono(240_000, |frame| 0.5 * tone(201.0, frame))],
        Stretch::HoldPitch,
        144_000,
    );
    assert!(largest_step(&out) < 0.018);
    assert!((0..40_000).all(|frame| out[96_000 + frame] == 0.5 * tone(201.0, 96_000 + frame)));
}
