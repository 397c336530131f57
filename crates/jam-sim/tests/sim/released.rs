//! Manifests that were written for the release give the events and the audio that they gave then.

use crate::stems::wav;
use jam_sim::jam_clock::{Beats, Frames, Seconds};
use jam_sim::jam_mixer::{Manifest, Mixer, Song, SongLoader, SoundLoader};
use jam_sim::jam_rhythm::Rhythm;
use jam_sim::{Cue, Jukebox, Pad, Runner, SongInfo, Start, Tick};
use std::path::Path;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/format-1/songs");
/// The audio is compared up to here, where the speed changes.
const LISTENED: Seconds = Seconds(14.0);
const PLAYED: Seconds = Seconds(24.0);

/// The audio of a layer whose file is called, say, `4.3s.wav`: that long, with a click of one frame
/// every 0.9 s.
fn clicks(file: &str) -> SoundLoader {
    let name = file.trim_start_matches("stems/");
    let seconds: f64 = name.trim_end_matches("s.wav").parse().unwrap();
    let frames = 0..Seconds(seconds).to_frames().0;
    let sample = |frame| if frame % 43_200 == 20_000 { 0.25 } else { 0.0 };
    wav(file, frames.map(sample))
}

/// Raises the progress every two seconds, changes the speed once, and logs bars and loops.
fn rules(tick: &mut Tick<Pad>) {
    let progress = (tick.time().0 / 2.0) as u32;
    tick.music().progress(progress);
    if tick.time() == LISTENED {
        tick.music().change_speed(1.5, Beats(0.0));
    }
    let rhythms = [
        ("bar", Rhythm::bars(tick.tempo())),
        ("loop", Rhythm::loops(tick.tempo())),
    ];
    for (name, rhythm) in rhythms {
        for step in tick.every(rhythm) {
            let frame = tick.tempo().frame_of(step.beat).0;
            tick.log(name)
                .field("index", step.index)
                .field("frame", frame);
        }
    }
}

/// Plays `song`, and returns its log, then each click that was heard, then the state's hash.
fn perform(song: Song) -> String {
    let mut start = Start::new(5);
    let info = SongInfo::new("Song", "", song.plan().clone());
    start.songs.insert("song".into(), info);
    start.first_song = Some("song".into());
    let mut runner = Runner::<Pad>::new(start);
    let (mixer, mut renderer) = Mixer::new();
    let mut jukebox = Jukebox::new(mixer);
    jukebox.add_song("song", song);

    let mut lines = Vec::new();
    let mut audio = vec![[0.0; 2]; LISTENED.to_frames().0 as usize];
    while runner.time() < PLAYED {
        runner.tick(rules);
        for cue in runner.drain_cues() {
            match cue {
                Cue::Audio(cue) => jukebox.apply(cue).unwrap(),
                // The release had no event for a song's end.
                Cue::Log(event) if event.name() == "song_end" => {}
                Cue::Log(event) => lines.push(event.to_string()),
                other => panic!("{other:?}"),
            }
        }
        // The audio follows a little behind, so that no cue is late.
        let due = (runner.time() - Seconds(0.1)).min(LISTENED).to_frames();
        let next = renderer.position().0 as usize;
        renderer.render(&mut audio[next..due.max(Frames(0)).0 as usize]);
    }
    for (frame, [level, _]) in audio.into_iter().enumerate() {
        if level != 0.0 {
            lines.push(format!(r#"{{"click":{frame},"level":{level:.4}}}"#));
        }
    }
    lines.push(format!(r#"{{"state":"{}"}}"#, runner.state_hash()));
    lines.join("\n") + "\n"
}

#[test]
fn a_released_manifest_plays_as_it_did() {
    for name in ["plain", "every-key", "once"] {
        let path = Path::new(FIXTURES).join(name);
        let manifest = Manifest::load(path.with_extension("toml")).unwrap();
        let loader = SongLoader::new(manifest, |file| Ok(clicks(file))).unwrap();
        let performed = perform(loader.finish().unwrap());
        let expected = std::fs::read_to_string(path.with_extension("jsonl")).unwrap();
        assert_eq!(performed, expected, "{name}");
    }
}
