//! Charts in the assets, in a library, and beside a player's song.

use super::library::{Picker, titles, write_clicks};
use super::probe::tile_svg;
use super::rig::Rig;
use crate::flags::Flags;
use crate::input::Event;
use crate::load::{OwnSong, SongFile, Task, open_song};
use jam_clock::Beats;
use jam_mixer::AudioFile;
use jam_sim::{OWN_SONG, SongState};
use std::fs;

fn steps(title: &str, bpm: u32, rows: &str) -> String {
    format!("#TITLE:{title};#MUSIC:audio.wav;#BPMS:0={bpm};#NOTES:steps:::::\n{rows};")
}

fn drop_file(rig: &mut Rig, name: &str) {
    rig.send(Event::File(SongFile::on_disk(rig.path(name))));
    rig.work_until(|session| session.shell.selected_label() != "Cancel");
    rig.wait(0.2);
}

#[test]
fn song_folders_are_listed_by_their_titles_and_their_other_files_are_left_alone() {
    let folder = tempfile::TempDir::new().unwrap();
    let songs = folder.path().join("assets/songs");
    for title in ["One", "Two"] {
        let own = songs.join(title.to_lowercase());
        write_clicks(&own.join("audio.wav"), 2);
        write_clicks(&own.join("clap.wav"), 1);
        fs::write(own.join("banner.svg"), tile_svg("red")).unwrap();
        fs::write(own.join("steps.sm"), "superseded").unwrap();
        fs::write(own.join("steps.ssc"), steps(title, 120, "1")).unwrap();
    }
    write_clicks(&songs.join("plain.wav"), 8);
    fs::write(songs.join("sketch.mid"), "no audio has this name").unwrap();

    let mut rig = Rig::of(Picker::default(), folder, Flags::default(), None, None);
    rig.tap(&[jam_sim::Control::Space]);
    rig.work_until(|session| session.library.is_idle());
    rig.wait(0.5);

    assert_eq!(titles(&rig), ["One", "plain", "Two"]);
    let context = rig.session.game.context();
    assert_eq!(context.library()[0].state, SongState::Loaded);
    assert_eq!(context.notes("steps", Beats(0.0)..Beats(9.0)).len(), 1);
}

#[test]
fn a_saved_chart_is_reloaded_and_a_broken_one_is_reported() {
    let mut rig = Rig::new();
    let save = |rig: &mut Rig, name: &str, text: &str| {
        rig.save_asset(name, text);
        rig.session
            .game
            .context()
            .notes("steps", Beats(8.0)..Beats(12.0))
            .len()
    };

    save(&mut rig, "a.sm", &steps("", 120, "1"));
    assert_eq!(
        save(
            &mut rig,
            "song.toml",
            "chart = 'a.sm'\n[[layer]]\nname = 'beat'\nfile = 'beat.wav'"
        ),
        1
    );
    assert_eq!(save(&mut rig, "a.sm", &steps("", 120, "1\n1")), 2);
    assert_eq!(save(&mut rig, "a.sm", &steps("", 120, "1\n1\n?")), 2);
    assert_eq!(
        rig.session.shell.mistake.as_deref(),
        Some("song.toml:1: chart: a.sm:4: '?' is no kind of note.")
    );
}

#[test]
fn a_dropped_song_takes_the_tempo_of_the_chart_beside_it_and_repeats() {
    for dropped in ["mine/audio.wav", "mine/steps.sm", "mine"] {
        let mut rig = Rig::new();
        write_clicks(&rig.path("mine/audio.wav"), 8);
        fs::write(rig.path("mine/steps.sm"), steps("Mine", 90, "1")).unwrap();

        drop_file(&mut rig, dropped);

        assert_eq!(rig.game().own_bpm, Some(90.0), "{dropped}");
        let song = rig.session.game.context().song(OWN_SONG).unwrap();
        assert_eq!(
            (song.title.as_str(), song.plan.map().loop_length()),
            ("Mine", Some(Beats(12.0)))
        );
    }
}

#[test]
fn a_song_beside_a_broken_chart_is_listened_to_and_the_player_is_told() {
    let folder = tempfile::TempDir::new().unwrap();
    write_clicks(&folder.path().join("audio.wav"), 8);
    fs::write(folder.path().join("steps.sm"), "#BPMS:x;").unwrap();

    let opened = open_song(&SongFile::on_disk(folder.path().join("audio.wav"))).unwrap();

    assert!(opened.news.unwrap().contains("steps.sm:1: #BPMS"));
    assert!(matches!(
        Task::start(opened.job).wait(),
        Ok(OwnSong::Draft(_))
    ));
}

#[test]
fn in_a_browser_the_chart_is_among_the_files_that_were_chosen_together() {
    let folder = tempfile::TempDir::new().unwrap();
    write_clicks(&folder.path().join("audio.wav"), 8);
    let audio = AudioFile::from_bytes(
        "audio.wav",
        fs::read(folder.path().join("audio.wav")).unwrap(),
    );
    let chart = AudioFile::from_bytes("steps.sm", steps("Mine", 90, "1"));

    let opened = open_song(&SongFile::among(vec![chart, audio]).unwrap()).unwrap();

    assert_eq!(
        opened.news.as_deref(),
        Some("The beat comes from steps.sm.")
    );
    let Ok(OwnSong::Ready(song, _)) = Task::start(opened.job).wait() else {
        panic!("it did not load")
    };
    assert_eq!(song.plan().map().bpm_at(Beats(0.0)), 90.0);
}
