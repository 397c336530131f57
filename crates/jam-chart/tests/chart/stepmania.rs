//! `.sm` and `.ssc` files. Unless a test says otherwise, a beat is a second.

use crate::{assert_refused, bar_lines, names, times, times_of};
use jam_chart::jam_clock::Beats;
use jam_chart::{Chart, NoteKind};

const FOUR_TAPS: &str = "1000\n0100\n0010\n0001\n";

pub const SAMPLE: &str = "#TITLE:Steps\\; and more;\n#ARTIST:Us; // a comment\n#MUSIC:a.ogg;\n#OFFSET:-0.25;\n\
    #SAMPLESTART:2.25;\n#BPMS:0=60,\n4.000=120;\n#STOPS:2=0.5;\n#BANNER:b.png;\n\
    #NOTES:\n dance-single:\n me:\n Hard:\n 9:\n 0,0:\n2004\n0M00\n3000\n0013\n, // measure 2\n1L0F\n;\n\
    #NOTES:dance-single::Easy:1::\n1000\n;\n";

fn with_timing(tags: &str) -> Chart {
    let text = format!("#BPMS:0=60;\n{tags}\n#NOTES:dance-single::Easy:1::\n{FOUR_TAPS};");
    Chart::parse("a.sm", text.as_bytes()).unwrap()
}

#[test]
fn titles_difficulties_and_each_kind_of_note_are_read() {
    let chart = Chart::parse("a.sm", SAMPLE.as_bytes()).unwrap();

    assert_eq!(
        (chart.title(), chart.artist()),
        (Some("Steps; and more"), Some("Us"))
    );
    assert_eq!(chart.audio_file(), Some("a.ogg"));
    assert_eq!(names(&chart), ["dance-single Easy", "dance-single Hard"]);
    let hard = chart.track("dance-single").unwrap();
    assert_eq!(
        (hard.difficulty(), hard.level(), hard.lanes()),
        (Some("Hard"), Some(9), Some(4))
    );
    let notes: Vec<_> = hard
        .notes()
        .iter()
        .map(|note| (note.kind, note.lane, note.length.0))
        .collect();
    use NoteKind::*;
    assert_eq!(
        notes,
        [
            (Hold, 0, 2.0),
            (Roll, 3, 3.0),
            (Mine, 1, 0.0),
            (Tap, 2, 0.0),
            (Tap, 0, 0.0),
            (Tap, 1, 0.0)
        ]
    );
    assert_eq!(
        chart.warnings(),
        ["has 1 lifts in \"dance-single Hard\", which become taps"]
    );
    assert_eq!(
        chart.left_out(),
        [
            "the tags #BANNER",
            "1 fakes, warped notes, sounds and attacks in \"dance-single Hard\""
        ]
    );
}

#[test]
fn a_byte_order_mark_and_any_line_ending_change_nothing() {
    let clean = Chart::parse("a.sm", SAMPLE.as_bytes());

    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    assert_eq!(Chart::parse("a.sm", windows.as_bytes()), clean);
    assert_eq!(
        Chart::parse("a.sm", SAMPLE.replace('\n', "\r").as_bytes()),
        clean
    );
}

#[test]
fn a_title_in_a_legacy_encoding_costs_only_its_letters() {
    // In Shift JIS the second byte of a letter can be a backslash, as in this last one.
    let text = [
        b"#TITLE:\x83\x65\x83\x5c;#OFFSET:-1;#BPMS:0=60;#NOTES:a::b:1::\n",
        FOUR_TAPS.as_bytes(),
        b";",
    ];

    let chart = Chart::parse("a.sm", &text.concat()).unwrap();

    assert_eq!(times(&chart), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(chart.left_out(), ["the letters that are not UTF-8"]);
}

#[test]
fn the_offset_has_the_opposite_sign_to_ours() {
    assert_eq!(times(&with_timing("#OFFSET:-0.5;")), [0.5, 1.5, 2.5, 3.5]);
    assert_eq!(times(&with_timing("#OFFSET:0.5;")), [-0.5, 0.5, 1.5, 2.5]);
}

#[test]
fn a_stop_comes_after_its_beats_notes_and_a_delay_before_them() {
    assert_eq!(times(&with_timing("#STOPS:1=0.5;")), [0.0, 1.0, 2.5, 3.5]);
    assert_eq!(times(&with_timing("#DELAYS:1=0.5;")), [0.0, 1.5, 2.5, 3.5]);
    assert_eq!(
        times(&with_timing("#STOPS:0=0.5,1=0.25;#DELAYS:1=2;")),
        [0.0, 3.5, 4.75, 5.75]
    );
}

#[test]
fn warps_negative_tempos_and_negative_stops_skip_their_notes() {
    assert_eq!(times(&with_timing("#WARPS:0.5=1.5;")), [0.0, 0.5, 1.5]);
    assert_eq!(
        times(&with_timing("#BPMS:0=60,0.5=-60,1.25=60;")),
        [0.0, 0.5, 1.5]
    );
    assert_eq!(times(&with_timing("#STOPS:0.5=-1.5;")), [0.0, 0.5, 1.5]);
}

#[test]
fn metres_labels_and_the_preview_are_kept() {
    let chart = with_timing("#TIMESIGNATURES:0=3=4,6=7=8;#LABELS:3=verse;#SAMPLESTART:5;");

    assert_eq!(bar_lines(&chart), [0.0, 3.0, 6.0, 9.5]);
    let markers = chart.tempo().markers_in(Beats(0.0)..Beats(9.0));
    assert_eq!(
        Vec::from_iter(markers.map(|marker| (marker.name, marker.beat.0))),
        [("verse", 3.0), ("preview", 5.0)]
    );
}

#[test]
fn each_chart_of_an_ssc_keeps_the_times_of_its_own_timing() {
    let text = format!(
        "#VERSION:0.83;#BPMS:0=60;#STOPS:1=1;\n\
         #NOTEDATA:;#STEPSTYPE:pump;#DIFFICULTY:Easy;#METER:1;#NOTES:\n{FOUR_TAPS};\n\
         #NOTEDATA:;#STEPSTYPE:pump;#DIFFICULTY:Hard;#METER:5;#OFFSET:-0.1;#BPMS:0=120;#NOTES:\n{FOUR_TAPS};"
    );

    let chart = Chart::parse("a.ssc", text.as_bytes()).unwrap();

    assert_eq!(times_of(&chart, 0), [0.0, 1.0, 3.0, 4.0]);
    assert_eq!(times_of(&chart, 1), [0.1, 0.6, 1.1, 1.6]);
}

#[test]
fn a_senseless_or_cut_off_file_is_refused_with_its_line() {
    let steps = "#NOTES:a::b:1::\n";
    assert_refused(
        "a.sm",
        "\n#BPMS:0=fast;",
        "a.sm:2: #BPMS: \"fast\" is not a number",
    );
    assert_refused("a.sm", "#BPMS:0=0;", "a.sm:1: #BPMS: it needs a tempo");
    assert_refused("a.sm", "Dear diary", "a.sm: it has no #BPMS");
    assert_refused(
        "a.sm",
        format!("#BPMS:0=60;\n{steps}1000\n10"),
        "a.sm:2: #NOTES: it has no `;`",
    );
    assert_refused(
        "a.sm",
        format!("#BPMS:0=60;\n{steps}1000\n,\n100\n;"),
        "a.sm:5: this row has 3 lanes",
    );
    assert_refused(
        "a.sm",
        format!("#BPMS:0=60;\n{steps}1?00\n;"),
        "a.sm:3: '?' is no kind of note.",
    );
    assert_refused("a.txt", "", "a.txt: it is no chart.");
}
