//! What holds for any song and any requests.

use crate::heap::Heap;
use crate::random_song::{
    BAR, BEAT, MARKER, Overlaps, jump_now_and_then, meddle_now_and_then, random_song,
};
use crate::rig::Rig;
use jam_sim::jam_clock::{Beats, Frames, Seconds};
use jam_sim::jam_mixer::{Frame, Song};
use jam_sim::jam_rhythm::Rhythm;
use jam_sim::{Input, Pad, Recording, Tick};
use std::collections::BTreeMap;

/// A game on a device whose latency, from 0 to 0.6 s, follows from the seed.
fn game(song: &Song, seed: u64) -> Rig {
    let latency = Seconds((seed % 4) as f64 * 0.2);
    let rig = Rig::with_seed(&[("song", song)], seed);
    rig.with_tick(0.05).with_latency(latency)
}

fn all_requests(tick: &mut Tick<Pad>) {
    jump_now_and_then(tick);
    meddle_now_and_then(tick);
}

fn first_difference(a: &[Frame], b: &[Frame]) -> Option<usize> {
    assert!(a.iter().any(|frame| frame[0] != 0.0) || a == b);
    a.iter().zip(b).position(|(a, b)| a != b)
}

/// The beats, bars and markers of this tick, each with the level of its click.
fn events(tick: &mut Tick<Pad>, lead: Beats, cancelled: bool) -> Vec<(Beats, f32)> {
    let rhythms = [
        (Rhythm::from(Beats(1.0)), BEAT),
        (Rhythm::bars(tick.tempo()), BAR),
    ];
    let mut events = Vec::new();
    for (rhythm, level) in rhythms {
        let steps = tick.every(rhythm.early(lead));
        if cancelled {
            events.extend(steps.cancelled().map(|step| (step.beat, level)));
        } else {
            events.extend(steps.map(|step| (step.beat, level)));
        }
    }
    let markers = tick.markers("m").early(lead);
    if cancelled {
        events.extend(markers.cancelled().map(|marker| (marker.beat, MARKER)));
    } else {
        events.extend(markers.map(|marker| (marker.beat, MARKER)));
    }
    events
}

#[test]
fn every_beat_bar_and_marker_comes_once_and_where_it_is_heard() {
    const SECONDS: f64 = 12.0;
    for seed in 0..40 {
        let (song, manifest) = random_song(seed, Overlaps::None);
        let mut rig = game(&song, seed);
        // The level that the events add up to, by frame.
        let mut expected: BTreeMap<usize, f32> = BTreeMap::new();

        rig.run_to(SECONDS + 0.1, |tick| {
            for (beat, level) in events(tick, Beats(0.0), false) {
                let wait = tick.time() - tick.tempo().time_of(beat);
                assert!((-1e-6..1.0 / 119.0).contains(&wait.0), "seed {seed}");
                if !tick.tempo().position(beat).has_ended {
                    let frame = tick.tempo().frame_of(beat).0 as usize;
                    *expected.entry(frame).or_default() += level;
                }
            }
            jump_now_and_then(tick);
        });

        let end = Seconds(SECONDS).to_frames().0 as usize;
        let mut heard: Vec<f32> = rig.audio.iter().map(|frame| frame[0]).collect();
        // A click in the 5 ms before a cut is faded, on either side of it.
        let is_faded = |level: f32| (level / BEAT).fract() != 0.0;
        for (&frame, &level) in expected.range(..end) {
            // The click was rounded to a frame of its file, and the file to a frame of the output.
            let near = &mut heard[frame.saturating_sub(1)..=frame + 1];
            let click: f32 = near.iter().sum();
            let fits = (click - level).abs() < BEAT / 16.0 || (is_faded(click) && click < level);
            assert!(
                fits,
                "seed {seed}: {click} for {level} at {frame}\n{manifest}"
            );
            near.fill(0.0);
        }
        let is_stray = |&level: &f32| level != 0.0 && !is_faded(level);
        let stray = heard[..end - 1].iter().position(is_stray);
        assert_eq!(stray, None, "seed {seed}\n{manifest}");
        assert_eq!(rig.mistakes, [""; 0]);
    }
}

#[test]
fn early_events_less_the_cancelled_ones_are_those_that_come() {
    let mut cancellations = 0;
    for seed in 0..24 {
        let (song, manifest) = random_song(seed, Overlaps::None);
        let mut rig = game(&song, seed);
        let lead = Beats([0.5, 2.0, 9.0][seed as usize % 3]);
        let mut announced: Vec<(Beats, f32)> = Vec::new();

        for _ in 0..20 * 120 {
            rig.tick(|tick| {
                let cancelled = events(tick, lead, true);
                cancellations += cancelled.len();
                announced.extend(events(tick, lead, false));
                for (beat, level) in cancelled.into_iter().chain(events(tick, Beats(0.0), false)) {
                    let is_it =
                        |old: &(Beats, f32)| (old.0 - beat).abs().0 < 1e-5 && old.1 == level;
                    let Some(index) = announced.iter().position(is_it) else {
                        panic!("seed {seed}: {level} at {beat:?} was not announced\n{manifest}");
                    };
                    announced.remove(index);
                }
                let overdue = announced.iter().find(|old| old.0.0 < tick.beat().0 - 1e-5);
                assert_eq!(overdue, None, "seed {seed}\n{manifest}");
                all_requests(tick);
            });
        }
    }
    assert!(cancellations > 100, "{cancellations}");
}

#[test]
fn the_output_is_the_same_at_any_block_size() {
    for seed in 0..6 {
        let (song, manifest) = random_song(seed, Overlaps::All);
        let output = |block_size| {
            let mut rig = game(&song, seed);
            rig.ticks_per_step = 6;
            rig.block_size = block_size;
            rig.run_to(8.0, all_requests);
            rig.audio
        };

        let whole = output(4096);
        for block_size in [37, 128, 1000] {
            let difference = first_difference(&whole, &output(block_size));
            assert_eq!(difference, None, "seed {seed}, {block_size}\n{manifest}");
        }
    }
}

#[test]
fn rendering_from_any_position_gives_the_rest_of_what_was_played() {
    /// The renderer fades in for 5 ms after a seek, and its limiter fills.
    const SETTLING: usize = 512;
    for seed in 0..12 {
        let (song, manifest) = random_song(seed, Overlaps::All);
        let mut live = game(&song, seed);
        live.run_to(9.0, |tick| {
            // At speed 1, and on tape. The phase vocoder has a memory, and a test of its own.
            if tick.is_first() && seed % 2 == 1 {
                tick.music().tape().speed(1.3).play("song");
            }
            jump_now_and_then(tick);
        });

        for position in [1 + seed as usize * 997, 200_000 + seed as usize * 7919] {
            let mut late = game(&song, seed);
            late.jukebox.apply(live.timeline.clone().unwrap()).unwrap();
            late.renderer.seek(Frames(position as i64));
            let mut rest = vec![[0.0; 2]; 9 * 48_000 - position];
            late.renderer.render(&mut rest);

            let played = &live.audio[position + SETTLING..];
            let difference = first_difference(&rest[SETTLING..], played);
            assert_eq!(difference, None, "seed {seed} from {position}\n{manifest}");
        }
    }
}

#[test]
fn a_song_that_starts_from_a_beat_is_the_rest_of_one_that_starts_at_the_top() {
    for seed in 0..12 {
        let (song, manifest) = random_song(seed, Overlaps::All);
        let play = |from: Option<Beats>| {
            let mut rig = game(&song, seed);
            rig.run_to(6.0, |tick| match from {
                _ if !tick.is_first() => {}
                Some(beat) => tick.music().from(beat).play("song"),
                None => tick.music().play("song"),
            });
            rig
        };
        let whole = play(None);
        let end = whole.runner.context().tempo().end(Beats(0.0));
        let beat = Beats(seed as f64 * 0.73).min(end.unwrap_or(Beats(99.0)) - Beats(1.0));
        let rest = play(Some(beat));

        // The song that played from time 0 takes 5 ms to stop.
        let from_beat = |rig: &Rig| {
            let frame = rig.runner.context().tempo().frame_of(beat).0 as usize;
            rig.audio[frame + 240..].to_vec()
        };
        let difference = first_difference(&from_beat(&rest), &from_beat(&whole));
        assert_eq!(difference, None, "seed {seed}\n{manifest}");
    }
}

#[test]
fn a_replay_agrees_though_the_device_changed_on_the_way() {
    for seed in 0..6 {
        let (song, manifest) = random_song(seed, Overlaps::All);
        let mut live = game(&song, seed);
        live.runner.send(Seconds(3.0), Input::lead(Seconds(0.9)));
        live.run_to(10.0, all_requests);

        let file = serde_json::to_string(&live.runner.recorder().snapshot()).unwrap();
        let recording: Recording = serde_json::from_str(&file).unwrap();
        let mut replay =
            Rig::starting(recording.start().clone(), &[("song", &song)]).with_tick(0.05);
        replay.runner.replay(&recording);
        for _ in 0..recording.ticks() {
            replay.tick(all_requests);
        }

        assert_eq!(replay.log, live.log, "seed {seed}\n{manifest}");
        assert_eq!(replay.timeline, live.timeline, "seed {seed}");
        let states = [&replay, &live].map(|rig| rig.runner.state_hash().to_string());
        assert_eq!(states[0], states[1], "seed {seed}");
    }
}

#[test]
fn a_timeline_arrives_unchanged_in_a_browser_which_gets_it_as_json() {
    for seed in 0..3 {
        let (song, _) = random_song(seed, Overlaps::All);
        let mut rig = game(&song, seed);
        for _ in 0..100 {
            for _ in 0..120 {
                rig.tick(all_requests);
            }
            let message = serde_json::to_string(&rig.timeline).unwrap();
            assert_eq!(rig.timeline, serde_json::from_str(&message).unwrap());
        }
    }
}

mod sweeps {
    use super::*;

    #[test]
    fn an_hour_of_branching_takes_no_more_memory_than_its_first_minutes() {
        let (song, _) = random_song(5, Overlaps::All);
        let mut rig = game(&song, 5);
        let before = Heap::now().bytes;
        let mut peak_in = |minutes: u32| {
            let mut peak = 0;
            for _ in 0..minutes * 60 {
                for _ in 0..120 {
                    rig.tick(all_requests);
                }
                // A block of each second stands for the rest.
                rig.renderer.seek(rig.runner.time().to_frames());
                rig.renderer.render(&mut [[0.0; 2]; 64]);
                rig.log.clear();
                peak = peak.max(Heap::now().bytes - before);
            }
            peak
        };

        let early = peak_in(10);
        let late = peak_in(50);

        assert!(late < early * 2, "{early} bytes, then {late}");
        assert!(late < 500_000, "{late} bytes");
    }
}
