//! A player's own song: choosing it, correcting its beat, and hearing the game keep to that beat.

use super::{GAME, SCREENSHOTS, assert_resumes, wait_for_notice, wait_for_pause};
use jam_desk::{Browser, Desk, GameLog, Key, SAMPLE_RATE, Site, Sound};
use jam_desk::{json, wait_for, wait_for_some};
use std::path::{Path, PathBuf};

/// The song's beats, in seconds: 100 bpm, from a moment that is no multiple of anything.
const BEAT: f64 = 0.6;
const FIRST_BEAT: f64 = 0.237;
/// How far the game's sounds may be from where the song puts them, in seconds.
const TOLERANCE: f64 = 0.008;

/// Writes 20 seconds of silence, with a beep of 30 ms on each beat.
fn write_song(path: &Path) {
    const BEEP_SECONDS: f64 = 0.03;
    const BEEP_HZ: f64 = 880.0;
    let mut song = Sound::default();
    for index in 0..20 * SAMPLE_RATE {
        let time = index as f64 / SAMPLE_RATE as f64;
        let since_beat = (time - FIRST_BEAT).rem_euclid(BEAT);
        let level = (1.0 - since_beat / BEEP_SECONDS).max(0.0);
        let wave = (std::f64::consts::TAU * BEEP_HZ * since_beat).sin();
        song.samples.push((0.6 * level * wave) as f32);
    }
    song.write_wav(path);
}

/// How many sounds begin half a beat after the one before. If the game's beat were off by some
/// time, each gap would be longer or shorter by that. An underrun spoils only the gap that it is in.
fn count_half_beats(heard: &Sound) -> usize {
    let onsets = heard.onsets();
    let gaps = onsets.windows(2).map(|pair| pair[1] - pair[0]);
    gaps.filter(|gap| (gap - BEAT / 2.0).abs() < TOLERANCE)
        .count()
}

/// At the title, "Own song" is two cards to the right of "Parade".
fn go_to_own_song(browser: &mut Browser) {
    browser.tap(Key::Right);
    browser.tap(Key::Right);
}

/// Confirms the title's "Own song" card, and answers the file chooser with `files`.
fn choose_song(browser: &mut Browser, files: &[PathBuf]) {
    const OPENED: &str = "Page.fileChooserOpened";
    let choosers_before = browser.notifications(OPENED).len();
    browser.tap(Key::Space);
    let chooser = wait_for_some("the file chooser", || {
        browser.notifications(OPENED).get(choosers_before).cloned()
    });
    let answer = json!({
        "backendNodeId": chooser["backendNodeId"],
        "files": files,
    });
    browser.call("DOM.setFileInputFiles", answer);
}

/// The beat is shifted by a half, so that the game's sounds fall between the song's, and each can be
/// heard alone.
#[test]
#[ignore = "needs the web zip"]
fn an_own_song_is_heard_in_step_with_its_corrected_beat_also_after_a_reload() {
    /// From "Play to this song" to "Shift by half a beat".
    const ROWS_TO_SHIFT: usize = 4;
    // One test draws at the browser's own frame rate, as a player's game does.
    let desk = Desk::new(48_000).uncapped();
    let site = Site::of(GAME);
    write_song(&site.path("mine.wav"));
    let mut browser = Browser::new(&desk, &site, "");
    let intercept = json!({ "enabled": true });
    browser.call("Page.setInterceptFileChooserDialog", intercept);
    browser.emulate_desktop([640, 360]);
    browser.play("");
    browser.wait_for("layer", 1);
    go_to_own_song(&mut browser);

    let steps = format!("#MUSIC:mine.wav;#OFFSET:-{FIRST_BEAT};#BPMS:0=100;#LABELS:1=charted;");
    std::fs::write(site.path("mine.sm"), steps).unwrap();
    choose_song(&mut browser, &[site.path("mine.sm")]);
    wait_for_notice(&mut browser, "its audio, mine.wav, is not beside it");

    // The song's page pauses the title's music, and then plays the song against a click.
    choose_song(&mut browser, &[site.path("mine.wav")]);
    wait_for_pause(&mut browser);
    let recorder = desk.listen();
    wait_for("clicks on the song's beeps", || {
        let onsets = recorder.heard().onsets();
        let is_beat = |pair: &&[f64]| (pair[1] - pair[0] - BEAT).abs() < TOLERANCE;
        onsets.windows(2).filter(is_beat).count() >= 2
    });
    browser.screenshot(format!("{SCREENSHOTS}/lemmings-own-song.png"));

    for _ in 0..ROWS_TO_SHIFT {
        browser.tap(Key::Down);
    }
    browser.tap(Key::Space);
    for _ in 0..ROWS_TO_SHIFT {
        browser.tap(Key::Up);
    }
    let recorder = desk.listen();
    wait_for("clicks between the beeps", || {
        count_half_beats(&recorder.heard()) >= 4
    });
    assert_resumes(&mut browser, |browser| browser.tap(Key::Space));
    desk.play_until(&mut browser, "the song", |browser| {
        browser.has_started_layer("song")
    });
    browser.assert_clean();

    // The correction comes back with the song. In a practice, the lanes sound on the game's beats.
    browser.play("song=mine.wav&seed=1&play&practice");
    let recorder = desk.listen();
    desk.play_until(&mut browser, "lanes between the beeps", |_| {
        count_half_beats(&recorder.heard()) >= 3
    });
    browser.assert_clean();

    // A chart that is chosen with the song gives its beats, with no page to confirm.
    browser.play("");
    browser.wait_for("layer", 1);
    go_to_own_song(&mut browser);
    choose_song(&mut browser, &[site.path("mine.sm"), site.path("mine.wav")]);
    assert_eq!(browser.wait_for("marker", 1)["name"], "charted");
    browser.assert_clean();
}
