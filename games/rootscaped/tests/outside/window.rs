//! The game in a real window, with real keys and a real sound server.

use crate::{GAME, POSTER_SIZE, SETTLE_SECONDS};
use jam_desk::{Desk, GameLog, Key, Picture, every_game, wait_for};

#[test]
fn real_keys_play_it_to_the_tree_and_the_device_plays_its_music() {
    const POSTER: &str = "data/rootscaped-poster-1.png";
    let desk = Desk::new(44_100);
    let recorder = desk.listen();
    let flags = "--seed 1 --size 640x360 --record run.json";
    let mut game = desk.launch(GAME, flags).start();

    // The title.
    game.wait_for("layer", 1);
    desk.play_until_motion(&mut game);
    recorder.wait_for_unbroken_sound(every_game::SECONDS_TO_RECORD);

    // A run: straight down to the first pool, and then in circles until the roots dry out.
    desk.tap(Key::Space);
    desk.play_until_event(&mut game, "split", 1);
    desk.hold(Key::Left);
    let over = desk.play_until_event(&mut game, "over", 1);
    desk.release(Key::Left);

    // The tree, and its poster.
    desk.play_for(&mut game, SETTLE_SECONDS);
    desk.tap(Key::Space);
    wait_for("the tree's music", || game.has_started_layer("tree"));
    desk.play_until_motion(&mut game);
    // Its card comes with the music, and takes presses a moment later.
    desk.play_for(&mut game, 1.0);
    desk.tap(Key::P);
    wait_for("the poster", || {
        game.read("stderr").contains(&format!("Saved {POSTER}"))
    });
    assert_eq!(Picture::read_png(game.path(POSTER)).size, POSTER_SIZE);

    // A second run, which is left after its first split.
    let splits = game.count("split");
    desk.tap(Key::Space);
    desk.play_until_event(&mut game, "split", splits + 1);
    desk.tap_with_alt(Key::F4);

    game.finish();
    let bests = game.read("data/bests.toml");
    let height = &over["height_m"];
    assert!(bests.contains(&format!("height = {height}")), "{bests}");
    every_game::replays_what_was_heard(GAME, &mut game, &recorder.heard());
}
