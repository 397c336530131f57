//! The tempo map's laws, pausing, and the clock against recorded and simulated audio devices.

mod heard_time;
mod tempo_map;
mod transport;
