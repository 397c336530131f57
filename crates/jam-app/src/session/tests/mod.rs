//! Sessions that are driven as a host drives them, with a real mixer but no window or audio device.
//!
//! Time is simulated, and stands still while a test waits for another thread. So no test here
//! depends on the speed of the machine.

mod bests;
mod charts;
mod daily;
mod data;
mod game_flags;
mod game_save;
mod hot_reload;
mod input;
mod late_audio;
mod laws;
mod library;
mod menus;
mod mixing;
mod music;
mod notices;
mod own_song;
mod pausing;
mod playback;
mod players;
mod screens;
mod shading;
mod sloppy_menus;
mod team_folder;
mod typing;
mod verifying;

mod fake_audio;
mod probe;
mod rig;
