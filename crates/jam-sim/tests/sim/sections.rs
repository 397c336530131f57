//! Songs that branch, one feature at a time. At 120 bpm a bar is two seconds.

use crate::rig::Rig;
use crate::stems::song_of_levels;
use jam_sim::jam_clock::{Beats, Seconds};
use jam_sim::jam_mixer::Song;
use jam_sim::jam_rhythm::Rhythm;
use jam_sim::{Input, SongInfo};

/// An intro of one bar at 0.1, a verse of four at 0.2 with a marker, a chorus of two at 0.3, a fill
/// of one at 0.4 and an outro of one at 0.5. `more` is added to the manifest.
fn song(more: &str) -> Song {
    song_of_levels(&format!(
        r#"
        bpm = 120
        layer = [{{ name = "band" }}]
        section = [
            {{ name = "intro", bars = 1, then = "verse", files = {{ band = "0.1 for 2" }} }},
            {{ name = "verse", bars = 4, files = {{ band = "0.2 for 8" }} }},
            {{ name = "chorus", bars = 2, files = {{ band = "0.3 for 4" }} }},
            {{ name = "fill", bars = 1, files = {{ band = "0.4 for 2" }} }},
            {{ name = "outro", bars = 1, then = "end", files = {{ band = "0.5 for 2" }} }},
        ]
        marker = [{{ name = "drop", section = "verse", beat = 9 }}]
        {more}
        "#
    ))
}

fn playing(song: &Song) -> Rig {
    Rig::new(&[("song", song)])
}

/// The levels of `rig` without the dips at seams, where one section's level follows the same.
fn changes(rig: &Rig) -> Vec<(f64, f32)> {
    let mut levels = rig.levels();
    levels.dedup_by_key(|&mut (_, level)| level);
    levels
}

#[test]
fn a_section_leads_to_the_next_which_repeats() {
    let mut rig = playing(&song(""));

    rig.wait_to(19.0);

    assert_eq!(changes(&rig), [(0.0, 0.1), (2.0, 0.2)]);
    let sections = [
        r#"{"t":0.0,"event":"section","beat":0.0,"name":"intro"}"#,
        r#"{"t":2.0,"event":"section","beat":4.0,"name":"verse"}"#,
    ];
    assert_eq!(rig.logged("section"), sections);
    let markers = [
        r#"{"t":6.5,"event":"marker","beat":13.0,"name":"drop"}"#,
        r#"{"t":14.5,"event":"marker","beat":29.0,"name":"drop"}"#,
    ];
    assert_eq!(rig.logged("marker"), markers);
}

#[test]
fn a_request_is_heard_on_the_sync_point_of_its_transition() {
    // The request comes at 2.6 s, on beat 5.2. The verse began on beat 4.
    let cases = [
        ("'now'", 5.38),
        ("'beat'", 6.0),
        ("3", 7.0),
        ("'bar'", 8.0),
        ("'drop'", 13.0),
        ("'end'", 20.0),
    ];
    for (on, beat) in cases {
        let mut rig = playing(&song(&format!(
            "transition = [{{ from = 'verse', on = {on} }}]"
        )));

        let promised = rig.ask(2.6, |tick| tick.music().go_to("chorus"));
        rig.wait_to(11.0);

        assert!((promised.0 - beat).abs() < 1e-9, "{on}: {promised:?}");
        assert_eq!(changes(&rig)[2..], [(beat / 2.0, 0.3)], "{on}");
    }
}

#[test]
fn the_most_specific_transition_wins_and_its_fill_plays_once() {
    let mut rig = playing(&song(
        "transition = [{ from = 'verse', to = 'chorus', via = 'fill' }, { on = 'end' }]",
    ));

    let promised = rig.ask(2.6, |tick| tick.music().go_to("chorus"));
    // Asking again, as rules that ask in every tick do, changes nothing.
    rig.run_to(15.0, |tick| {
        assert_eq!(tick.music().go_to("chorus"), promised)
    });

    assert_eq!(promised, Beats(12.0));
    assert_eq!(changes(&rig)[2..], [(4.0, 0.4), (6.0, 0.3)]);
}

#[test]
fn a_request_can_be_taken_back_until_the_mixer_needs_it() {
    let mut rig = playing(&song(""));

    rig.ask(2.6, |tick| tick.music().go_to("chorus"));
    rig.ask(3.5, |tick| tick.music().go_to("verse"));
    rig.wait_to(9.0);

    assert_eq!(rig.levels().last(), Some(&(2.0, 0.2)));
}

#[test]
fn a_cross_fade_keeps_the_power_and_can_keep_the_place() {
    let mut rig = playing(&song(
        "transition = [{ on = 'beat', fade_beats = 2, keep_place = true }]",
    ));

    // Beat 15 of the performance is beat 11 of the verse, and so beat 3 of the shorter chorus.
    rig.ask(7.2, |tick| tick.music().go_to("chorus"));
    let place = rig.ask(8.0, |tick| tick.music_status().beat_in_section());
    rig.wait_to(9.0);

    assert_eq!(place, Beats(4.0));
    assert_eq!(rig.level_at(7.5), 0.2);
    assert!((rig.level_at(8.0) - (0.2 + 0.3) * 0.5_f32.sqrt()).abs() < 1e-6);
    assert_eq!(rig.level_at(8.5), 0.3);
}

/// A verse whose pickup of a beat is at 0.01, and whose tail of a second is at 0.02.
const OVERLAPS: &str = r#"
    bpm = 120
    layer = [{ name = "band" }]
    [[section]]
    name = "calm"
    bars = 2
    files = { band = "0.1 for 4" }
    [[section]]
    name = "verse"
    bars = 2
    pickup_beats = 1
    files = { band = "0.01 for 0.5, 0.2 for 4, 0.02 for 1" }
"#;

#[test]
fn a_pickup_overlaps_what_comes_before_and_a_tail_what_follows() {
    let mut rig = playing(&song_of_levels(OVERLAPS));

    rig.ask(0.5, |tick| tick.music().go_to("verse"));
    rig.wait_to(8.0);

    let expected = [
        (0.0, 0.1),
        (1.5, 0.11),
        (2.0, 0.2),
        // The verse's own repeat has them too.
        (5.5, 0.21),
        (6.0, 0.22),
        (7.0, 0.2),
    ];
    assert_eq!(rig.levels(), expected);
}

#[test]
fn a_pickup_that_is_known_too_late_is_left_out_and_a_section_left_early_has_no_tail() {
    let mut rig = playing(&song_of_levels(OVERLAPS));

    rig.ask(1.7, |tick| tick.music().go_to("verse"));
    rig.ask(3.0, |tick| tick.music().go_to("calm"));
    rig.wait_to(7.0);

    assert_eq!(rig.levels(), [(0.0, 0.1), (2.0, 0.2), (4.0, 0.1)]);
    // The cut is a fade of 5 ms that ends on the bar line.
    assert_eq!(rig.level_at(3.995), 0.2);
    assert_eq!(rig.level_at(3.9975), 0.1);
}

#[test]
fn a_song_ends_once_and_its_beats_go_on() {
    let mut rig = playing(&song(""));
    let mut ends = Vec::new();

    rig.ask(0.5, |tick| tick.music().go_to("outro"));
    rig.run_to(6.0, |tick| {
        ends.extend(tick.song_ended().then(|| tick.time()));
    });

    assert_eq!(ends, [Seconds(4.0)]);
    assert_eq!(rig.levels()[1..], [(2.0, 0.5), (4.0, 0.0)]);
    let music = rig.runner.context().music();
    assert!(music.has_ended());
    assert_eq!(music.section(), None);
    assert_eq!(music.bar(), 4);
}

#[test]
fn regions_of_one_file_join_with_no_seam_and_can_be_jumped_between() {
    let mut rig = playing(&song_of_levels(
        r#"
        bpm = 120
        layer = [{ name = "band", file = "0.1 for 4, 0.2 for 2, 0.3 for 2" }]
        section = [
            { name = "intro", bars = 1, then = "verse" },
            { name = "verse", bars = 1, then = "chorus" },
            { name = "chorus", from_bar = 4, bars = 1, then = "end" },
        ]
        "#,
    ));

    rig.wait_to(7.0);

    assert_eq!(rig.levels(), [(0.0, 0.1), (4.0, 0.3), (6.0, 0.0)]);
}

#[test]
fn a_song_without_sections_can_have_a_tail_and_an_end() {
    let layer = "layer = [{ name = 'band', file = '0.2 for 2, 0.02 for 1' }]";
    let levels = |keys: &str| {
        let manifest = format!("bpm = 120\nbars = 1\n{keys}\n{layer}");
        let mut rig = playing(&song_of_levels(&manifest));
        rig.wait_to(3.5);
        rig.levels()
    };

    assert_eq!(levels(""), [(0.0, 0.2)]);
    assert_eq!(levels("tail = true"), [(0.0, 0.2), (2.0, 0.22), (3.0, 0.2)]);
    assert_eq!(levels("looping = false"), [(0.0, 0.2), (2.0, 0.0)]);
}

#[test]
fn a_section_has_its_own_tempo_and_metre_and_the_grid_follows_its_bars() {
    let mut rig = playing(&song_of_levels(
        r#"
        bpm = 120
        layer = [{ name = "band" }]
        [[section]]
        name = "odd"
        bars = 2
        bpm = 60
        metre = "7/8"
        then = "even"
        files = { band = "0.1 for 7" }
        [[section]]
        name = "even"
        bars = 1
        files = { band = "0.2 for 2" }
        "#,
    ));
    let mut beats = Vec::new();
    let mut bars = Vec::new();

    rig.run_to(9.0, |tick| {
        let time = tick.time().0;
        beats.extend(tick.every(Beats(1.0)).map(|step| step.beat.0));
        bars.extend(tick.every(Rhythm::bars(tick.tempo())).map(|_| time));
    });

    let odd_beats = [0.0, 1.0, 2.0, 3.0, 3.5, 4.5, 5.5, 6.5];
    assert_eq!(beats[..8], odd_beats);
    assert_eq!(beats[8..], [7.0, 8.0, 9.0, 10.0, 11.0]);
    assert_eq!(bars[1..], [3.5, 7.0, 9.0]);
    assert_eq!(changes(&rig), [(0.0, 0.1), (7.0, 0.2)]);
}

#[test]
fn a_tempo_ramp_takes_the_time_that_its_integral_says() {
    let song = song_of_levels(
        "bpm = 60
        bars = 4
        tempo = [{ beat = 8, bpm = 120, glide = true }]
        layer = [{ name = 'band', file = '0.1 for 10' }]",
    );
    let map = song.plan().map();

    // The sum of 60 / (60 + 7.5 b) over eight beats is 8 ln 2.
    let ramp = 8.0 * 2.0_f64.ln();
    assert!((map.time_of(Beats(8.0)).0 - ramp).abs() < 1e-12);
    assert!((map.time_of(Beats(16.0)).0 - (ramp + 4.0)).abs() < 1e-12);
    assert_eq!(map.bpm_at(Beats(4.0)), 90.0);
}

#[test]
fn a_song_can_start_anywhere_and_its_beats_keep_their_numbers() {
    let mut rig = playing(&song(""));
    let mut beats = Vec::new();

    rig.ask(0.4, |tick| tick.music().from(Beats(3.0)).play("song"));
    rig.run_to(1.6, |tick| {
        beats.extend(tick.every(Beats(1.0)).map(|step| step.beat.0));
    });

    assert_eq!(beats, [3.0, 4.0, 5.0]);
    assert_eq!(changes(&rig), [(0.0, 0.1), (1.0, 0.2)]);
}

#[test]
fn a_seek_goes_on_from_another_beat_and_a_range_repeats_until_it_is_released() {
    let mut rig = playing(&song_of_levels(
        "bpm = 120\nlayer = [{ name = 'band', file = '0.1 for 2, 0.2 for 2, 0.3 for 2, 0.4 for 2' }]",
    ));

    let sought = rig.ask(0.5, |tick| tick.music().seek(Beats(12.0)));
    let goes_back = rig.ask(4.5, |tick| tick.music().repeat(Beats(4.0)..Beats(10.0)));
    rig.ask(12.5, |tick| tick.music().stop_repeating());
    rig.wait_to(17.0);

    assert_eq!(sought, Beats(4.0));
    assert_eq!(goes_back, Beats(18.0));
    let expected = [
        (0.0, 0.1),
        (2.0, 0.4),
        (4.0, 0.1),
        (6.0, 0.2),
        (8.0, 0.3),
        (9.0, 0.2),
        (11.0, 0.3),
        (12.0, 0.2),
        (14.0, 0.3),
        (16.0, 0.4),
    ];
    assert_eq!(changes(&rig), expected);
}

#[test]
fn in_a_range_with_no_bar_line_the_next_bar_is_where_it_goes_back() {
    let mut rig = playing(&song(""));

    rig.ask(0.1, |tick| tick.music().repeat(Beats(1.0)..Beats(3.0)));
    rig.ask(2.0, |tick| tick.music().layer("band", false));
    rig.wait_to(4.0);

    let fade = r#"{"t":2.5,"event":"layer","name":"band","on":false}"#;
    assert_eq!(rig.logged("layer")[1], fade);
}

#[test]
fn the_rules_can_read_what_plays_and_what_is_planned() {
    let mut rig = playing(&song(""));

    rig.ask(4.5, |tick| tick.music().go_to("chorus"));
    rig.wait_to(5.25);

    let music = rig.runner.context().music();
    assert_eq!(music.song(), Some("song"));
    assert_eq!(music.section(), Some("verse"));
    assert_eq!(music.bar(), 3);
    assert_eq!(music.beat_in_bar(), Beats(2.5));
    assert_eq!(music.beat_in_section(), Beats(6.5));
    assert_eq!(Vec::from_iter(music.layers()), ["band"]);
    let next = music.next_section().unwrap();
    assert_eq!(next.name, "chorus");
    assert_eq!(next.beat, Beats(12.0));
    assert_eq!(next.time, Seconds(6.0));
}

#[test]
fn a_warning_that_a_branch_takes_away_is_cancelled_once() {
    let mut rig = playing(&song(""));
    let mut seen = Vec::new();

    rig.run_to(9.0, |tick| {
        let warnings = tick.markers("drop").early(Beats(4.0));
        let time = tick.time().0;
        seen.extend(warnings.clone().map(|drop| ("comes", drop.beat.0, time)));
        seen.extend(warnings.cancelled().map(|drop| ("gone", drop.beat.0, time)));
        if time == 5.0 {
            tick.music().go_to("chorus");
        }
    });

    let next_tick = 601.0 / 120.0;
    assert_eq!(seen, [("comes", 13.0, 4.5), ("gone", 13.0, next_tick)]);
}

#[test]
fn an_edit_of_the_manifest_keeps_the_place_and_the_plan() {
    let mut rig = playing(&song(""));
    // The verse is louder and shorter, and all is twice as fast.
    let edited = song_of_levels(
        r#"
        bpm = 240
        layer = [{ name = "band" }]
        section = [
            { name = "chorus", bars = 2, files = { band = "0.3 for 2" } },
            { name = "verse", bars = 3, files = { band = "0.25 for 3" } },
        ]
        "#,
    );

    rig.ask(4.5, |tick| tick.music().go_to("chorus"));
    rig.wait_to(5.0);
    let info = SongInfo::new("song", "song", edited.plan().clone());
    rig.runner.send(Seconds(5.0), Input::song("song", info));
    rig.jukebox.add_song("song", edited);
    rig.wait_to(5.25);

    let music = rig.runner.context().music();
    assert_eq!(music.section(), Some("verse"));
    assert_eq!(music.beat_in_section(), Beats(7.0));
    assert_eq!(music.bar(), 3);
    assert_eq!(rig.level_at(5.2), 0.25);
    rig.wait_to(6.0);
    assert_eq!(changes(&rig).last(), Some(&(5.5, 0.3)));
}

#[test]
fn a_name_or_a_beat_that_the_song_lacks_is_a_mistake() {
    let mut rig = playing(&song(""));

    rig.ask(0.5, |tick| {
        tick.music().go_to("chorsu");
        let _ = tick.markers("drip");
        tick.music().within("outro").seek(Beats(5.0));
        tick.music().repeat(Beats(8.0)..Beats(4.0));
    });

    let expected = [
        r#"music().go_to: no section is named "chorsu". Did you mean "chorus"?"#,
        r#"no marker is named "drip". Did you mean "drop"?"#,
        "music().seek: beat 5 lies outside the music: beats count from 0, up to its end",
        "music().repeat: beats 8 to 4 cannot be repeated: the range must be 0.25 to 10000 beats long",
    ];
    assert_eq!(rig.mistakes, expected);
}
