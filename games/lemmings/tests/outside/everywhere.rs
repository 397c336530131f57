//! The shipped game on every platform. `cargo xtask test --everywhere` runs these tests, which leave
//! screenshots in `target/tmp`.

use crate::GAME;
use jam_desk::{Desk, GameLog, Key, Platform, Venue, Visit, sleep, wait_for, wait_for_some};

/// About one beat, which is as often as the leader can hop.
const HOP_SECONDS: f64 = 0.5;

jam_desk::test_everywhere!(GAME, hop_until_it_is_over);

fn hop_until_it_is_over(desk: &Desk, game: &mut Visit) {
    desk.tap(Key::Space);
    desk.play_until(game, "the end of the run", |game| {
        desk.tap(Key::Up);
        sleep(HOP_SECONDS);
        game.count("over") > 0
    });
}

#[test]
#[ignore = "needs the shipped builds, and many packages"]
fn hidden_under_wayland_the_rules_go_on_and_a_players_run_pauses() {
    let mut venue = Venue::new(Platform::Wayland, GAME);

    // The bot presses on every beat, so its presses show that the rules' thread is not stuck.
    let (desk, mut game) = venue.start("--autoplay", &[]);
    desk.play_until_motion(&mut game);
    let cover = desk.cover();
    let presses = game.count("press");
    desk.play_until_event(&mut game, "press", presses + 8);
    drop(cover);
    drop(game);

    let (desk, mut game) = venue.start("--play --practice", &[]);
    let recorder = desk.listen();
    desk.play_until(&mut game, "sound", |_| recorder.hears_sound());
    let cover = desk.cover();
    wait_for_some("a pause", || game.current_pause());
    recorder.wait_for_silence();

    // It draws again once it is uncovered.
    drop(cover);
    wait_for("the game to resume", || {
        desk.tap(Key::Escape);
        sleep(HOP_SECONDS);
        game.current_pause().is_none()
    });
    desk.play_until_motion(&mut game);
}
