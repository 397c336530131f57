//! A bus and a judge in a bare loop: a drum pattern is printed as it falls due, and a sloppy player is graded.

use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
use jam_rhythm::{Bus, Judge, Rhythm, Timing};

fn main() {
    let (map, mut bus, mut judge) = (TempoMap::default(), Bus::new(), Judge::default());
    bus.subscribe(Rhythm::bars(&map), "crash");
    bus.subscribe(Rhythm::pattern("x..x..x.", Beats(0.5)), "kick");
    let mut presses = [0.01, 0.56, 0.89, 2.2].map(Seconds).into_iter().peekable();

    for now in (0..150).map(|frame| Seconds(f64::from(frame) / 60.0)) {
        for event in bus.advance_to(map.beat_at(now)) {
            println!("{:.3} s  {}", map.time_of(event.beat).0, event.value);
        }
        while let Some(press) = presses.next_if(|&press| press <= now) {
            let timing = Timing::nearest_beat(&map, press);
            println!(
                "{:.3} s  press: {:?}, {:+.0} ms",
                press.0,
                judge.grade(timing),
                timing.error.to_millis()
            );
        }
        for beat in judge.unplayed(&map, now) {
            println!("{:.3} s  beat {} passed unplayed", now.0, beat.0);
        }
    }
}
