//! Follows a simulated sound card that runs fast and lies 80 ms from the ear, and prints the beat being heard.

use jam_clock::{Beats, Clock, DeviceReport, Frames, Instant, Seconds, TempoError, TempoMap};
use std::time::Duration;

fn main() -> Result<(), TempoError> {
    let mut map = TempoMap::new(113.0)?.with_loop(Beats(8.0))?;
    map.set_speed(Beats(8.0), 1.5);

    let start = Instant::now();
    let mut clock = Clock::new(start);
    for block in 0..800 {
        let now = start + Duration::from_secs_f64(block as f64 * 0.01 / 1.0002);
        clock.report(DeviceReport::new(now, Frames(block * 480), Seconds(0.08)));
        if block % 100 == 99 {
            let heard = clock.time_at(now);
            println!(
                "{:.4} s: beat {:.3} at speed {}",
                heard.0,
                map.beat_at(heard).0,
                map.speed_at(heard)
            );
        }
    }
    Ok(())
}
