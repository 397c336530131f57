//! A game that starts before its sound, as in a browser.

use super::fake_audio::STARTS_LOCKED;
use super::probe::write_assets;
use super::rig::{Rig, test_assets};
use crate::flags::Flags;
use crate::input::Event;
use crate::{Game, Setup, View};
use jam_clock::Seconds;
use jam_draw::Canvas;
use jam_sim::{Pad, Tick};
use tempfile::TempDir;

/// Its song has a click on each beat.
struct Titled {
    has_title: bool,
}

impl Game for Titled {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Titled").assets(test_assets()).song("song.toml")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        if tick.is_first() && self.has_title {
            tick.end_run();
        }
    }

    fn draw(&self, _: &mut Canvas, _: &View) {}
}

/// The game, a quarter of a second after its start. `length` is a line of its song's manifest.
fn launch(has_title: bool, length: &str) -> Rig {
    STARTS_LOCKED.set(true);
    let folder = TempDir::new().unwrap();
    write_assets(&folder.path().join("assets"));
    let manifest = format!("bpm = 120\n{length}\n[[layer]]\nname = 'beat'\nfile = 'beat.wav'");
    std::fs::write(folder.path().join("assets/song.toml"), manifest).unwrap();
    Rig::of(Titled { has_title }, folder, Flags::default(), None, None)
}

fn unlock(rig: &mut Rig) {
    rig.work_until(|session| session.audio_progress().is_none());
    rig.device.borrow_mut().is_locked = false;
}

#[test]
fn a_title_runs_silently_and_its_music_joins_on_the_beat() {
    // With no length in its manifest, the song is loaded before the start.
    for length in ["bars = 1", ""] {
        let mut rig = launch(true, length);
        rig.send(Event::FocusLost);
        // This is long enough for the kept cues to be weeded.
        rig.wait(12.0);
        assert!(rig.session.time() > Seconds(12.0));
        assert_eq!(rig.clicks_since(Seconds(0.0)), []);

        unlock(&mut rig);
        rig.wait(2.0);

        let clicks = rig.clicks_since(Seconds(0.0));
        assert_eq!(clicks.len(), 4, "{clicks:?}");
        assert!(clicks.iter().all(|click| rig.is_on_beat(click)));
        assert!(!rig.is_menu_open());
    }
}

#[test]
fn a_run_waits_for_the_sound_and_loses_none_of_its_music() {
    let mut rig = launch(false, "bars = 1");
    rig.wait(3.0);
    assert_eq!(rig.session.time(), Seconds(0.0));

    unlock(&mut rig);
    rig.wait(1.9);

    assert_eq!(rig.clicks_since(Seconds(0.0)).len(), 4);
    assert!(rig.session.time() > Seconds(1.8));
}
