//! The player's own songs, and their corrections.

use super::probe::{ClickTrack, Probe};
use super::rig::Rig;
use crate::input::Event;
use crate::load::SongFile;
use crate::testing::{TestScreen, Tester};
use jam_sim::Control::*;
use jam_sim::Pad;

/// Drops a file of the test's folder on the window, and waits until it has loaded or failed.
fn drop_file(rig: &mut Rig, name: &str) {
    let path = rig.path(name);
    rig.send(Event::File(SongFile::on_disk(path)));
    rig.work_until(|session| session.shell.selected_label() != "Cancel");
}

/// A game that shows the page for a song that has been dropped on it.
fn rig_with_dropped_song_at_150_bpm() -> Rig {
    let mut rig = Rig::new();
    let song = ClickTrack {
        seconds: 20,
        samples_per_click: 19_200,
        level: 0.5,
    };
    song.write(&rig.path("mine.wav"));
    drop_file(&mut rig, "mine.wav");
    rig
}

/// Confirms the dropped song, and checks the tempo that the rules get.
#[track_caller]
fn assert_song_plays_at(rig: &mut Rig, expected_bpm: f64) {
    rig.choose(&["Play to this song"]);
    rig.work_until(|session| !session.shell.is_open());
    rig.wait(0.2);
    let bpm = rig.game().own_bpm.unwrap();
    assert!((bpm - expected_bpm).abs() < 0.02, "{bpm} bpm");
}

#[test]
fn a_dropped_song_plays_at_its_own_tempo() {
    let mut rig = rig_with_dropped_song_at_150_bpm();

    assert_song_plays_at(&mut rig, 150.0);
}

#[test]
fn a_dropped_songs_tempo_can_be_halved() {
    let mut rig = rig_with_dropped_song_at_150_bpm();

    halve_the_tempo(&mut rig);

    assert_song_plays_at(&mut rig, 75.0);
}

#[test]
fn a_dropped_songs_tempo_can_be_tapped() {
    let mut rig = rig_with_dropped_song_at_150_bpm();

    // A tap takes 0.06 s, so these are 0.6 s apart.
    for _ in 0..5 {
        rig.select("Tap the beat");
        rig.tap(&[Space]);
        rig.wait(0.54);
    }

    assert_song_plays_at(&mut rig, 100.0);
}

#[test]
fn a_song_that_drifts_keeps_its_beats_also_when_its_tempo_is_halved() {
    let time_of = |beat: u32| 0.1 + 0.4 * f64::from(beat) + 0.15 * (f64::from(beat) / 10.0).sin();
    let mut rig = Rig::new();
    let mut sound = jam_desk::Sound::default();
    sound.samples.resize(30 * 48_000, 0.0);
    for beat in 0..74 {
        sound.samples[(time_of(beat) * 48_000.0) as usize] = 0.5;
    }
    sound.write_wav(rig.path("live.wav"));

    for beats_apart in [1, 2] {
        drop_file(&mut rig, "live.wav");
        if beats_apart == 2 {
            halve_the_tempo(&mut rig);
        }
        rig.choose(&["Play to this song"]);
        rig.work_until(|session| !session.shell.is_open());
        rig.wait(0.2);

        let song = rig.session.game.context().song(jam_sim::OWN_SONG).unwrap();
        let time_in_song = |beat: u32| song.plan.map().time_of(jam_clock::Beats(beat.into())).0;
        let first = (0..8).find(|&beat| (time_of(beat) - time_in_song(0)).abs() < 0.02);
        for beat in 0..60 / beats_apart {
            let error = time_in_song(beat) - time_of(first.unwrap() + beat * beats_apart);
            assert!(error.abs() < 0.02, "beat {beat} is {error} s off");
        }
    }
}

/// Writes `silent.wav`, which is audio but has no beat.
fn write_silence(rig: &Rig) {
    let silence = ClickTrack {
        seconds: 6,
        samples_per_click: 100,
        level: 0.0,
    };
    silence.write(&rig.path("silent.wav"));
}

#[test]
fn a_file_that_cannot_be_used_is_named_on_screen_and_the_game_goes_on() {
    let mut rig = Rig::new();
    write_silence(&rig);
    let unusable = [
        "silent.wav",
        "assets/tile.svg",
        "missing.ogg",
        "assets/tuning.toml",
    ];

    for name in unusable {
        drop_file(&mut rig, name);
        let notice = rig.session.shell.notices()[0];
        assert!(notice.contains(name), "{notice}");
        assert!(!rig.is_menu_open());
    }

    rig.wait(2.5);
    rig.tap(&[Space]);
    assert_eq!(rig.pressed(), [Pad::A]);
}

fn halve_the_tempo(rig: &mut Rig) {
    rig.select("Halve or double");
    rig.tap(&[ArrowLeft]);
}

#[test]
fn corrections_come_back_with_their_song_under_any_name_and_with_no_other() {
    let mut rig = rig_with_dropped_song_at_150_bpm();
    halve_the_tempo(&mut rig);
    assert_song_plays_at(&mut rig, 75.0);

    let mut rig = rig.relaunch();
    let other_song = ClickTrack {
        seconds: 12,
        samples_per_click: 19_200,
        level: 0.5,
    };
    other_song.write(&rig.path("other.wav"));
    drop_file(&mut rig, "other.wav");
    assert_song_plays_at(&mut rig, 150.0);

    std::fs::rename(rig.path("mine.wav"), rig.path("renamed.wav")).unwrap();
    drop_file(&mut rig, "renamed.wav");
    assert_song_plays_at(&mut rig, 75.0);

    // As `--song` gives it.
    let path = rig.path("renamed.wav");
    let rig = rig.relaunch_with(Some(SongFile::on_disk(path)));
    assert_eq!(rig.game().own_bpm.map(f64::round), Some(75.0));
}

#[test]
fn the_pause_menu_reopens_the_corrections_which_can_be_cancelled_or_undone() {
    const REOPEN: &str = "Correct your song's beat";
    let mut rig = rig_with_dropped_song_at_150_bpm();
    halve_the_tempo(&mut rig);
    assert_song_plays_at(&mut rig, 75.0);

    rig.tap(&[Escape]);
    rig.choose(&[REOPEN, "Undo my corrections", "Cancel", REOPEN]);
    assert_song_plays_at(&mut rig, 75.0);

    rig.tap(&[Escape]);
    rig.choose(&[REOPEN, "Undo my corrections"]);
    assert_song_plays_at(&mut rig, 150.0);
    assert!(rig.session.shell.saves.settings.songs.is_empty());
}

#[test]
fn a_bad_file_that_is_dropped_on_the_page_leaves_the_corrections_and_their_sound() {
    let mut rig = rig_with_dropped_song_at_150_bpm();
    halve_the_tempo(&mut rig);
    write_silence(&rig);

    // The first cannot be opened, and the second fails only once it is decoded.
    for name in ["missing.ogg", "silent.wav"] {
        drop_file(&mut rig, name);
        assert!(rig.session.shell.notices()[0].contains(name));
    }

    let from = rig.now();
    rig.wait(1.0);
    assert!(!rig.clicks_since(from).is_empty());
    assert_song_plays_at(&mut rig, 75.0);
}

#[test]
fn the_page_is_fit_for_thumbs_even_with_a_long_name_and_a_notice() {
    // The rig has the assets and the song.
    let rig = rig_with_dropped_song_at_150_bpm();
    let path = rig.path(&format!("{}.wav", "A very long name ".repeat(12)));
    std::fs::rename(rig.path("mine.wav"), &path).unwrap();
    let mut tester = Tester::new(Probe::default(), "", TestScreen::DESKTOP);
    tester.send(Event::File(SongFile::on_disk(path)));
    jam_desk::wait_for("the song", || {
        tester.wait(0.1);
        tester.says("Play to this song")
    });

    for screen in TestScreen::ALL {
        tester.set_screen(screen);
        tester.assert_fit_for_thumbs("song");
        assert!(tester.says("A very long name") && tester.says("…"));
        assert!(tester.says("Cancel"));
    }

    let news = "Your settings cannot be saved, because there is no room left.";
    tester.session.shell.tell(news.to_owned());
    for screen in TestScreen::ALL {
        tester.set_screen(screen);
        tester.assert_fit_for_thumbs("notice");
        assert!(tester.says(news));
    }
}
