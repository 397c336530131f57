//! `--frames` and `--wav` together make a film: frame n shows the time n / fps of the sound.
//!
//! The film here is the count-in, whose "3", "2", "1" and "Go!" are both seen and heard.

use crate::{BPM, GAME};
use jam_desk::{Launch, Picture, Rgb, Running, Sound};

const FLAGS: &str = "--headless --play --seed 1 --size 320x180";
const FPS: f64 = 8.0;
/// The count-in starts 0.2 s after the game's first tick.
const COUNT_IN_START: f64 = 1.0 / 120.0 + 0.2;
/// The colour of the count-in's digits.
const CREAM: Rgb = [0xff, 0xf8, 0xe4];
/// The colour of "Go!".
const LEMON: Rgb = [0xff, 0xe6, 0x3d];

fn shoot_film(seconds: f64) -> Running {
    let flags = format!("{FLAGS} --fps {FPS} --seconds {seconds} --frames film --wav sound.wav");
    Launch::new(GAME, &flags).run()
}

fn frame(film: &Running, number: usize) -> Picture {
    Picture::read_png(film.path(&format!("film/{number:06}.png")))
}

/// Whether the place of the count-in, above the middle of the frame, has a word in `color`.
fn shows_count_in(frame: &Picture, color: Rgb) -> bool {
    // A word covers 100 pixels or more.
    frame.count(130..190, 45..77, |pixel| pixel == color) > 50
}

#[test]
fn a_word_of_the_count_in_appears_in_the_first_frame_after_its_sound() {
    let film = shoot_film(2.0);
    let sound = Sound::read_wav(film.path("sound.wav"));
    let frames: Vec<Picture> = (0..16).map(|number| frame(&film, number)).collect();

    // Two seconds of each, and no more.
    assert_eq!(sound.seconds(), 2.0);
    assert_eq!(film.path("film").read_dir().unwrap().count(), 16);
    assert!(frames.iter().all(|frame| frame.size == [320, 180]));

    // The words sound a beat apart, at 0.208, 0.739, 1.270 and 1.801 s.
    assert!((sound.onsets()[0] - COUNT_IN_START).abs() < 0.002);
    for beat in 1..4 {
        let time = COUNT_IN_START + f64::from(beat) * 60.0 / BPM;
        let before = sound.peak(time - 0.02..time - 0.005);
        assert!(sound.peak(time..time + 0.015) > 2.0 * before, "{beat}");
    }

    // So "3" is first seen at 2 / 8 = 0.25 s, and "Go!" at 15 / 8 = 1.875 s.
    let first_frame_with = |color| frames.iter().position(|frame| shows_count_in(frame, color));
    assert_eq!(first_frame_with(CREAM), Some(2));
    assert_eq!(first_frame_with(LEMON), Some(15));
}

#[test]
fn frame_n_is_the_screenshot_of_a_game_that_ends_at_n_over_fps() {
    let film = shoot_film(1.0);
    let flags = format!("{FLAGS} --fps {FPS} --seconds 0.75 --screenshot end.png");
    let screenshot = Picture::read_png(Launch::new(GAME, &flags).run().path("end.png"));

    let same_frames: Vec<usize> = (0..8)
        .filter(|&number| frame(&film, number) == screenshot)
        .collect();

    assert_eq!(same_frames, [6], "0.75 s is frame 6 at 8 frames a second");
}

/// ffmpeg is no need of the tests, so a stand-in notes its arguments and counts what it is fed.
#[cfg(unix)]
#[test]
fn a_video_is_piped_to_ffmpeg_with_its_name_as_a_file_and_leaves_nothing_else() {
    let folder = jam_desk::TempDir::new().unwrap();
    let install = r#"printf '#!/bin/sh\necho "$@" >> calls; /usr/bin/wc -c >> fed\n' > ffmpeg
        chmod +x ffmpeg"#;
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell
            .args(["-c", install])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let film = || Launch::new(GAME, "--seconds 1 --fps 5 --size 32x18 --video=-a:b.mp4");

    let game = film().env("PATH", folder.path()).run();
    let refusal = film().env("PATH", "/none").start().failure();

    let fed: Vec<usize> = game
        .read("fed")
        .split_whitespace()
        .flat_map(str::parse)
        .collect();
    assert_eq!(fed, [5 * 32 * 18 * 4, 0]);
    assert!(game.read("calls").ends_with(" file:-a:b.mp4\n"));
    let mut files = std::fs::read_dir(game.path("")).unwrap().flatten();
    assert!(files.all(|file| !file.file_name().to_string_lossy().starts_with('-')));
    assert!(refusal.contains("--video needs ffmpeg"), "{refusal}");
}
