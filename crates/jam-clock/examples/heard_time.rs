//! Follows a simulated audio device, and prints the beat that is being heard once a second.

use jam_clock::{Beats, Clock, DeviceReport, Frames, Instant, Seconds, TempoError, TempoMap};
use std::time::Duration;

/// The device asks for one block of audio in each callback.
const BLOCK_FRAMES: i64 = 480;
const BLOCK_SECONDS: f64 = 0.01;
/// The device plays a little faster than it should, as real ones do.
const DEVICE_SPEED: f64 = 1.0002;
const LATENCY: Seconds = Seconds(0.08);

fn main() -> Result<(), TempoError> {
    let mut map = TempoMap::new(113.0)?.with_loop(Beats(8.0))?;
    map.set_speed(Beats(8.0), 1.5);

    let start = Instant::now();
    let mut clock = Clock::new(start);
    for block in 0..800 {
        let now = start + Duration::from_secs_f64(block as f64 * BLOCK_SECONDS / DEVICE_SPEED);
        let written = Frames(block * BLOCK_FRAMES);
        clock.report(DeviceReport::new(now, written, LATENCY));

        if block % 100 == 99 {
            let heard = clock.time_at(now);
            let beat = map.beat_at(heard);
            let speed = map.speed_at(heard);
            println!("{:.4} s: beat {:.3} at speed {speed}", heard.0, beat.0);
        }
    }
    Ok(())
}
