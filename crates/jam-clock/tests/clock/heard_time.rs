use jam_clock::{Clock, DeviceReport, Frames, Instant, Seconds};
use std::time::Duration;

/// Wall seconds, frames written before, and reported delay.
type Callback = (f64, i64, f64);
/// Wall seconds, and the clock's time less that.
type Read = (f64, f64);

/// Each trace is 30 s of real cpal callbacks at 48 kHz, named by host and buffer size.
fn trace(csv: &str) -> Vec<Callback> {
    let mut written = 0;
    let rows = csv.lines().skip(1).map(|line| {
        let row: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        written += row[1] as i64;
        (row[0] / 1e6, written - row[1] as i64, row[2] / 1e6)
    });
    rows.collect()
}

/// A device that is `ppm` fast and `delay` from the ear, with callbacks up to 3 ms late.
fn simulated(ppm: f64, delay: f64, reports_delay: bool) -> Vec<Callback> {
    let callbacks = (0..6000_i64).map(|block| {
        let late = (block as f64 * 0.618_034).fract().powi(6) * 0.003;
        let due = block as f64 * 0.01 / (1.0 + ppm / 1e6);
        (
            due + late,
            block * 480,
            if reports_delay { delay - late } else { 0.0 },
        )
    });
    callbacks.collect()
}

/// Reads the clock as a 240 Hz game would, and checks that it never runs backwards.
fn replay(callbacks: &[Callback]) -> (Clock, Vec<Read>) {
    let start = Instant::now();
    let instant = |wall| start + Duration::from_secs_f64(wall);
    let (mut clock, mut pending) = (Clock::new(start), callbacks.iter().peekable());
    let (mut reads, mut last) = (Vec::new(), Seconds(0.0));
    for wall in (0..)
        .map(|frame| f64::from(frame) / 240.0)
        .take_while(|&wall| wall < callbacks.last().unwrap().0)
    {
        while let Some(&(at, written, delay)) = pending.next_if(|callback| callback.0 <= wall) {
            clock.report(DeviceReport::new(
                instant(at),
                Frames(written),
                Seconds(delay),
            ));
        }
        let time = clock.time_at(instant(wall));
        assert!(time >= last, "went back at {wall} s");
        reads.push((wall, time.0 - wall));
        last = time;
    }
    (clock, reads)
}

/// The 99th percentile, in ms, of the reads' distance from their own straight line.
fn jitter(reads: &[Read], from: f64, to: f64) -> f64 {
    let reads: Vec<Read> = reads
        .iter()
        .copied()
        .filter(|read| (from..to).contains(&read.0))
        .collect();
    let mean = |of: &dyn Fn(&Read) -> f64| reads.iter().map(of).sum::<f64>() / reads.len() as f64;
    let (x, y) = (mean(&|read| read.0), mean(&|read| read.1));
    let slope = mean(&|read| (read.0 - x) * (read.1 - y)) / mean(&|read| (read.0 - x).powi(2));
    let mut errors: Vec<f64> = reads
        .iter()
        .map(|read| (read.1 - y - slope * (read.0 - x)).abs() * 1e3)
        .collect();
    errors.sort_by(f64::total_cmp);
    errors[errors.len() * 99 / 100]
}

#[test]
fn recorded_devices_read_within_a_quarter_millisecond_of_a_line() {
    let traces = [
        include_str!("traces/alsa-512.csv"),
        include_str!("traces/pulse-512.csv"),
        include_str!("traces/pulse-2048.csv"),
    ];
    for csv in traces {
        let callbacks = trace(csv);
        let (clock, reads) = replay(&callbacks);
        assert!(
            jitter(&reads, 4.0, 19.0) < 0.25,
            "{} ms",
            jitter(&reads, 4.0, 19.0)
        );
        assert!(
            jitter(&reads, 15.0, 30.0) < 0.25,
            "{} ms",
            jitter(&reads, 15.0, 30.0)
        );
        let &(at, written, delay) = callbacks.last().unwrap();
        assert!((reads.last().unwrap().1 - (written as f64 / 48e3 - delay - at)).abs() < 0.001);
        assert_eq!(clock.underruns(), 0);
    }
}

#[test]
fn an_underrun_is_counted_and_followed_within_half_a_second() {
    let (clock, reads) = replay(&trace(include_str!("traces/pulse-512-busy.csv")));
    assert_eq!(clock.underruns(), 1);
    assert!(jitter(&reads, 2.0, 12.0) < 0.25);
    assert!(jitter(&reads, 12.6, 30.0) < 0.25);
}

#[test]
fn drift_and_any_reported_delay_are_followed() {
    for ppm in [-200.0, 0.0, 200.0] {
        for (delay, reported) in [(0.0, false), (0.02, true), (0.65, true)] {
            let (_, reads) = replay(&simulated(ppm, delay, reported));
            let errors = reads
                .iter()
                .filter(|read| read.0 > 4.0)
                .map(|read| read.1 - (read.0 * ppm / 1e6 - delay));
            let worst = errors.fold(0.0_f64, |worst, error| worst.max(error.abs()));
            assert!(worst < 0.000_1, "{ppm} ppm, {delay} s: off by {worst} s");
        }
    }
}

#[test]
fn a_press_is_dated_as_the_clock_read_then() {
    let start = Instant::now();
    let at = |millis| start + Duration::from_millis(millis);
    let mut clock = Clock::new(start);
    let then = clock.time_at(at(1000));
    for block in 100..300 {
        clock.report(DeviceReport::new(
            at(block * 10),
            Frames(block as i64 * 480),
            Seconds(0.2),
        ));
    }
    assert!((clock.time_at(at(3000)).0 - 2.8).abs() < 1e-6);
    assert_eq!(clock.time_at(at(1000)), then);
}

#[test]
fn a_new_sound_offset_makes_time_hold_or_skip_forward() {
    let start = Instant::now();
    let mut clock = Clock::new(start);
    let read = |clock: &mut Clock, millis| {
        clock
            .time_at(start + Duration::from_millis(millis))
            .to_millis()
            .round()
    };
    assert_eq!(read(&mut clock, 1000), 1000.0);
    clock.set_sound_offset(Seconds(0.3));
    assert_eq!(
        [1100, 1300, 1400].map(|millis| read(&mut clock, millis)),
        [1000.0, 1000.0, 1100.0]
    );
    clock.set_sound_offset(Seconds(-0.1));
    assert_eq!(read(&mut clock, 1401), 1501.0);
}
