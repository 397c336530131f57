//! NaN and infinity, given as a time or a beat. A beat is a second.

use jam_rhythm::jam_chart::{Note, Track};
use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
use jam_rhythm::{Bus, ChartJudge, Grade, Playhead};

const BAD_NUMBERS: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

fn map() -> TempoMap {
    TempoMap::new(60.0).unwrap()
}

#[test]
fn a_bus_goes_on_after_a_bad_beat() {
    for bad in BAD_NUMBERS {
        let mut bus = Bus::new();
        bus.subscribe(Beats(1.0), ());
        assert_eq!(bus.advance_to(Beats(0.5)).count(), 1);

        assert_eq!(bus.advance_to(Beats(bad)).count(), 0);

        assert_eq!(bus.advance_to(Beats(2.5)).count(), 2);
    }
}

#[test]
fn a_playhead_goes_on_after_a_bad_time_or_latency() {
    for bad in BAD_NUMBERS {
        for (time, latency, beats_until_then) in [(bad, 0.0, 0), (1.5, bad, 1)] {
            let mut playhead = Playhead::default();
            playhead.advance(&map(), Seconds(0.5), Seconds(0.0));

            playhead.advance(&map(), Seconds(time), Seconds(latency));
            assert_eq!(playhead.every(Beats(1.0)).count(), beats_until_then);

            playhead.advance(&map(), Seconds(2.5), Seconds(0.0));
            assert_eq!(playhead.every(Beats(1.0)).count(), 2 - beats_until_then);
        }
    }
}

#[test]
fn a_chart_is_judged_as_before_after_a_bad_time() {
    let track = Track::new("test", [Note::tap(Beats(1.0), 0)]);
    for bad in BAD_NUMBERS {
        let mut judge = ChartJudge::default();
        judge.update(&track, 4, &map(), Seconds(0.1));

        judge.press(0, Seconds(bad));
        judge.release(0, Seconds(bad));
        let mut verdicts = judge.update(&track, 4, &map(), Seconds(0.2));
        verdicts.extend(judge.update(&track, 4, &map(), Seconds(bad)));
        judge.press(0, Seconds(1.0));
        verdicts.extend(judge.update(&track, 4, &map(), Seconds(1.5)));

        let grades: Vec<Grade> = verdicts.iter().map(|verdict| verdict.grade).collect();
        assert_eq!(grades, [Grade::Perfect], "{bad}");
    }
}
