//! The tempo map's laws, and the clock against recorded and simulated devices.

mod heard_time;
mod tempo_map;
