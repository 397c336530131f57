//! A bus and a judge in a loop with no engine. It prints a drum pattern as it falls due, and
//! grades a sloppy player.

use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
use jam_rhythm::{Bus, Judge, Rhythm, Timing};

const FRAMES_PER_SECOND: f64 = 60.0;
/// When the player presses. At 120 bpm, a beat falls every 0.5 s.
const PRESSES: [Seconds; 4] = [Seconds(0.01), Seconds(0.56), Seconds(0.89), Seconds(2.2)];

fn main() {
    let map = TempoMap::default();
    let mut judge = Judge::default();
    let mut presses = PRESSES.into_iter().peekable();

    let mut bus = Bus::new();
    bus.subscribe(Rhythm::bars(&map), "crash");
    bus.subscribe(Rhythm::pattern("x..x..x.", Beats(0.5)), "kick");

    for frame in 0..150 {
        let now = Seconds(f64::from(frame) / FRAMES_PER_SECOND);
        for event in bus.advance_to(map.beat_at(now)) {
            println!("{:.3} s  {}", map.time_of(event.beat).0, event.value);
        }
        while let Some(press) = presses.next_if(|&press| press <= now) {
            let timing = Timing::nearest_beat(&map, press);
            let grade = judge.grade(timing);
            let error_ms = timing.error.to_millis();
            println!("{:.3} s  press: {grade:?}, {error_ms:+.0} ms", press.0);
        }
        for beat in judge.unplayed(&map, now) {
            println!("{:.3} s  beat {} passed unplayed", now.0, beat.0);
        }
    }
}
