//! The rules with a real mixer, and no device. Unless a test says otherwise, a beat is half a second.

mod bad_numbers;
mod charts;
mod faults;
mod laws;
mod mixing;
mod released;
mod runner;
mod sections;

mod heap;
mod random_song;
mod rig;
mod stems;
