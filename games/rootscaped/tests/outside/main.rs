//! The game as a program.

#[cfg(target_os = "linux")]
mod browser;

use jam_desk::{Launch, every_game};

const GAME: &str = env!("CARGO_BIN_EXE_rootscaped");

#[test]
fn the_bot_scores_and_ends_alike_at_any_frame_rate() {
    every_game::ends_alike_at_any_frame_rate(GAME);
}

/// A PNG file's width and height.
fn size_of(path: &std::path::Path) -> [u32; 2] {
    let bytes = std::fs::read(path).unwrap();
    [16, 20].map(|at| u32::from_be_bytes(*bytes[at..].first_chunk().unwrap()))
}

#[test]
fn the_poster_is_saved_at_exit_even_from_the_title() {
    for flags in ["--seconds 0", "--autoplay --seconds 30"] {
        let game = Launch::new(GAME, &format!("--headless --poster tree.png {flags}")).run();
        assert_eq!(size_of(&game.path("tree.png")), [1400, 2000]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn real_keys_play_it_to_the_tree_and_the_speaker_carries_its_music() {
    use jam_desk::{Desk, Key, Running, sleep, wait_for};

    let desk = Desk::new(44_100);
    let (ear, mut game) = (
        desk.listen(),
        desk.launch(GAME, "--seed 1 --size 640x360 --record run.json")
            .start(),
    );
    let play_until = |game: &mut Running, name: &str, count: usize| {
        wait_for(name, || {
            desk.go_on(game);
            game.events(name).len() >= count
        });
        game.wait_for(name, count)
    };
    game.wait_for("layer", 1);
    desk.wait_for_motion();
    desk.tap(Key::Space);
    play_until(&mut game, "split", 1);
    desk.set_key(Key::Left, true);
    let height = play_until(&mut game, "over", 1)["height_m"].take();
    desk.set_key(Key::Left, false);
    sleep(1.0);
    desk.tap(Key::Space);
    sleep(4.0);
    desk.tap(Key::P);
    wait_for("the poster", || {
        game.read("stderr")
            .contains("Saved data/rootscaped-poster-1.png")
    });
    desk.tap(Key::Space);
    let splits = game.events("split").len();
    play_until(&mut game, "split", splits + 1);
    desk.tap_with_alt(Key::F4);

    game.finish();
    assert!(
        game.read("data/bests.toml")
            .contains(&format!("height = {height}"))
    );
    every_game::replays_what_was_heard(GAME, &mut game, &ear.heard());
}
