use jam_clock::{Clock, DeviceReport, Frames, Instant, Seconds};
use std::ops::Range;
use std::time::Duration;

/// The most that a reading may stray from a straight line.
const MAX_JITTER_MS: f64 = 0.25;

/// One audio callback. Times are in seconds.
struct Callback {
    wall: f64,
    /// Frames written before it.
    written: i64,
    reported_latency: f64,
}

/// One reading of the clock. Times are in seconds.
struct Reading {
    wall: f64,
    /// The clock's time minus the wall time.
    offset: f64,
}

/// What a clock did with a device's callbacks.
struct Replay {
    readings: Vec<Reading>,
    underruns: u32,
}

/// Parses a trace: 30 s of real cpal callbacks at 48 kHz. The files are named by host and buffer
/// size.
fn trace(csv: &str) -> Vec<Callback> {
    let mut callbacks = Vec::new();
    let mut written = 0;
    for line in csv.lines().skip(1) {
        let cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        let [callback_us, frames, reported_delay_us] = cells[..] else {
            panic!("{line:?} does not have three cells");
        };
        callbacks.push(Callback {
            wall: callback_us / 1e6,
            written,
            reported_latency: reported_delay_us / 1e6,
        });
        written += frames as i64;
    }
    callbacks
}

/// A minute of callbacks, each up to 3 ms late, from a device that runs `ppm` parts per million
/// fast. With a `latency` of `None`, the device has none and always reports 0.
fn simulated(ppm: f64, latency: Option<f64>) -> Vec<Callback> {
    let mut callbacks = Vec::new();
    for block in 0..6000_i64 {
        // Multiples of the golden ratio spread evenly from 0 to 1, and the sixth power makes most
        // callbacks nearly punctual.
        let lateness = (block as f64 * 0.618_034).fract().powi(6) * 0.003;
        let due = block as f64 * 0.01 / (1.0 + ppm / 1e6);
        callbacks.push(Callback {
            wall: due + lateness,
            written: block * 480,
            reported_latency: latency.map_or(0.0, |latency| latency - lateness),
        });
    }
    callbacks
}

/// Reads the clock as a 240 Hz game would, and checks that it never runs backwards.
fn replay(callbacks: &[Callback]) -> Replay {
    let start = Instant::now();
    let instant = |wall| start + Duration::from_secs_f64(wall);
    let end = callbacks.last().unwrap().wall;

    let mut clock = Clock::new(start);
    let mut pending = callbacks.iter().peekable();
    let mut readings = Vec::new();
    let mut previous = Seconds(0.0);
    for frame in 0.. {
        let wall = f64::from(frame) / 240.0;
        if wall >= end {
            break;
        }
        while let Some(callback) = pending.next_if(|callback| callback.wall <= wall) {
            clock.report(DeviceReport::new(
                instant(callback.wall),
                Frames(callback.written),
                Seconds(callback.reported_latency),
            ));
        }
        let time = clock.time_at(instant(wall));
        assert!(time >= previous, "went back at {wall} s");
        previous = time;
        readings.push(Reading {
            wall,
            offset: time.0 - wall,
        });
    }
    Replay {
        readings,
        underruns: clock.underruns(),
    }
}

fn mean(readings: &[&Reading], value: impl Fn(&Reading) -> f64) -> f64 {
    let sum: f64 = readings.iter().map(|reading| value(reading)).sum();
    sum / readings.len() as f64
}

impl Replay {
    /// How far the readings in a range of wall time lie from their own least-squares line: the
    /// 99th percentile.
    fn jitter_ms(&self, during: Range<f64>) -> f64 {
        let readings: Vec<&Reading> = self
            .readings
            .iter()
            .filter(|reading| during.contains(&reading.wall))
            .collect();

        let mean_wall = mean(&readings, |reading| reading.wall);
        let mean_offset = mean(&readings, |reading| reading.offset);
        let covariance = mean(&readings, |reading| {
            (reading.wall - mean_wall) * (reading.offset - mean_offset)
        });
        let variance = mean(&readings, |reading| (reading.wall - mean_wall).powi(2));
        let slope = covariance / variance;

        let mut distances_ms = Vec::new();
        for reading in readings {
            let distance = reading.offset - mean_offset - slope * (reading.wall - mean_wall);
            distances_ms.push(distance.abs() * 1e3);
        }
        distances_ms.sort_by(f64::total_cmp);
        distances_ms[distances_ms.len() * 99 / 100]
    }

    #[track_caller]
    fn assert_smooth(&self, during: Range<f64>) {
        let jitter = self.jitter_ms(during);
        assert!(jitter < MAX_JITTER_MS, "{jitter} ms");
    }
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

        let replay = replay(&callbacks);

        replay.assert_smooth(4.0..19.0);
        replay.assert_smooth(15.0..30.0);
        assert_eq!(replay.underruns, 0);
        // The clock ends within a millisecond of what the device says.
        let last = callbacks.last().unwrap();
        let device_offset = last.written as f64 / 48e3 - last.reported_latency - last.wall;
        let clock_offset = replay.readings.last().unwrap().offset;
        assert!((clock_offset - device_offset).abs() < 0.001);
    }
}

#[test]
fn an_underrun_is_counted_and_followed_within_half_a_second() {
    // This trace has an underrun just after 12 s.
    let callbacks = trace(include_str!("traces/pulse-512-busy.csv"));

    let replay = replay(&callbacks);

    assert_eq!(replay.underruns, 1);
    replay.assert_smooth(2.0..12.0);
    replay.assert_smooth(12.6..30.0);
}

#[test]
fn drift_and_any_reported_delay_are_followed() {
    for ppm in [-200.0, 0.0, 200.0] {
        for latency in [None, Some(0.02), Some(0.65)] {
            let replay = replay(&simulated(ppm, latency));

            let settled = replay.readings.iter().filter(|reading| reading.wall > 4.0);
            for reading in settled {
                let true_offset = reading.wall * ppm / 1e6 - latency.unwrap_or(0.0);
                let error = (reading.offset - true_offset).abs();
                assert!(error < 0.000_1, "{ppm} ppm, {latency:?}: off by {error} s");
            }
        }
    }
}

#[test]
fn later_reports_do_not_change_the_time_of_a_past_instant() {
    let start = Instant::now();
    let at = |millis| start + Duration::from_millis(millis);
    let mut clock = Clock::new(start);
    let first_answer = clock.time_at(at(1000));

    // From 1 s on, a device reports a latency of 0.2 s.
    for block in 100..300 {
        let written = Frames(block as i64 * 480);
        clock.report(DeviceReport::new(at(block * 10), written, Seconds(0.2)));
    }

    assert!((clock.time_at(at(3000)).0 - 2.8).abs() < 1e-6);
    assert_eq!(clock.time_at(at(1000)), first_answer);
}

#[test]
fn a_new_sound_offset_makes_time_hold_or_skip_forward() {
    let start = Instant::now();
    let mut clock = Clock::new(start);
    let read_ms = |clock: &mut Clock, wall_ms| {
        let time = clock.time_at(start + Duration::from_millis(wall_ms));
        time.to_millis().round()
    };
    assert_eq!(read_ms(&mut clock, 1000), 1000.0);

    // Time holds for 300 ms.
    clock.set_sound_offset(Seconds(0.3));
    assert_eq!(read_ms(&mut clock, 1100), 1000.0);
    assert_eq!(read_ms(&mut clock, 1300), 1000.0);
    assert_eq!(read_ms(&mut clock, 1400), 1100.0);

    // Time skips 400 ms.
    clock.set_sound_offset(Seconds(-0.1));
    assert_eq!(read_ms(&mut clock, 1401), 1501.0);
}
