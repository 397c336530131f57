//! Files that are damaged at random give a chart that makes sense, or an error. None panics.
//!
//! To fuzz for longer, set `PROPTEST_CASES`.

use jam_chart::jam_clock::{Beats, Seconds};
use jam_chart::{Chart, Track};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Pieces that mean something to one of the readers.
const WORDS: [&[u8]; 32] = [
    b"#BPMS:",
    b"#STOPS:",
    b"#DELAYS:0=",
    b"#WARPS:",
    b"#FAKES:1=1;",
    b"#NOTEDATA:;",
    b"#NOTES:",
    b"#OFFSET:",
    b"#TIMESIGNATURES:0.3=7=8;",
    b";\n#WARPS:1=2;",
    b";\n#DELAYS:2=-1;",
    b",",
    b";",
    b"=",
    b"&",
    b"\n",
    b"-",
    b"-1",
    b"1e9",
    b"1e-9",
    b"999999",
    b"0.0001",
    b"nan",
    b"inf",
    b"2000\n",
    b"[",
    b"\xff\x51\x03\0\0\x01",
    b"\0\xff\x58\x04\x40\x05\0\0",
    b"\xff\xff\xff\x7f",
    b"\0\x90\x3c\x40",
    b"MTrk",
    b"|",
];

#[derive(Clone, Debug)]
enum Edit {
    Set(Index, u8),
    Remove(Index, usize),
    Insert(Index, &'static [u8]),
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let edit = prop_oneof![
        any::<(Index, u8)>().prop_map(|(at, byte)| Edit::Set(at, byte)),
        (any::<Index>(), b'0'..=b'9').prop_map(|(at, digit)| Edit::Set(at, digit)),
        (any::<Index>(), 1..9_usize).prop_map(|(at, count)| Edit::Remove(at, count)),
        (any::<Index>(), select(&WORDS[..])).prop_map(|(at, word)| Edit::Insert(at, word)),
    ];
    prop::collection::vec(edit, 1..5)
}

fn check(file: &str, mut bytes: Vec<u8>, edits: Vec<Edit>) {
    for edit in edits {
        let length = bytes.len();
        match edit {
            Edit::Set(at, byte) => bytes[at.index(length)] = byte,
            Edit::Remove(at, count) => {
                _ = bytes.drain(at.index(length)..length.min(at.index(length) + count))
            }
            Edit::Insert(at, word) => {
                _ = bytes.splice(at.index(length)..at.index(length), word.iter().copied())
            }
        }
    }
    match Chart::parse(file, &bytes) {
        Ok(chart) => chart
            .tracks()
            .iter()
            .for_each(|track| check_track(&chart, track)),
        Err(error) => assert!(error.to_string().starts_with(file), "{error}"),
    }
}

fn check_track(chart: &Chart, track: &Track) {
    let mut latest = Seconds(f64::MIN);
    for note in track.notes() {
        let time = chart.tempo().time_of(note.beat);
        assert!(
            time.0.is_finite() && time >= latest && note.length >= Beats(0.0),
            "{note:?}"
        );
        latest = time;
    }
    let played = track.notes().iter().filter(|note| note.beat >= Beats(0.0));
    let found = track.starting_in(chart.tempo(), Beats(0.0)..Beats(1e6));
    assert_eq!(found.len(), played.count());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: ProptestConfig::default().cases.max(2000),
        ..Default::default()
    })]

    #[test]
    fn a_damaged_midi_file(edits in edits()) {
        check("a.mid", crate::midi::sample(), edits);
    }

    #[test]
    fn a_damaged_stepmania_file(edits in edits()) {
        check("a.sm", crate::stepmania::SAMPLE.into(), edits);
    }

    #[cfg(feature = "osu")]
    #[test]
    fn a_damaged_beatmap(edits in edits()) {
        check("a.osu", crate::osu::SAMPLE.into(), edits);
    }

    /// Each note's time is worked out here the plain way, a 48th of a beat at a time.
    #[test]
    fn any_stepmania_tempos_and_stops_put_each_note_where_it_belongs(
        bpms in prop::collection::btree_map(1..384_u32, 20..900_u32, 0..8),
        stops in prop::collection::btree_map(0..384_u32, 1..900_u32, 0..8),
    ) {
        let entry = |row: u32, value: f64| format!("{:.3}={value},", f64::from(row) / 48.0);
        let bpm_list: String = bpms.iter().map(|(&row, &bpm)| entry(row, bpm.into())).collect();
        let stop_list: String = stops.iter().map(|(&row, &ms)| entry(row, f64::from(ms) / 1e3)).collect();
        let measure = "1\n".repeat(192);
        let text = format!("#BPMS:0=100,{bpm_list};#STOPS:{stop_list};#NOTES:a::b:1::\n{measure},{measure};");

        let chart = Chart::parse("a.sm", text.as_bytes()).unwrap();

        let notes = chart.tracks()[0].notes();
        prop_assert_eq!(notes.len(), 384);
        let mut seconds = 0.0;
        let mut bpm = 100;
        for (row, note) in (0..).zip(notes) {
            prop_assert!((chart.tempo().time_of(note.beat).0 - seconds).abs() < 1e-6, "row {}", row);
            bpm = bpms.get(&row).copied().unwrap_or(bpm);
            seconds += 60.0 / 48.0 / f64::from(bpm) + f64::from(stops.get(&row).copied().unwrap_or(0)) / 1e3;
        }
    }
}
