use super::level::Level;
use super::*;

const FIRST: &str = "duet/levels/1-first-steps.tmx";
const SECOND: &str = "duet/levels/2-stepping-stones.tmx";

/// A run of the first level, which both players have joined.
fn run_of_two() -> Sim<Duet> {
    let mut sim = Sim::new(Duet::new(), 1).skipping_title();
    for player in 0..PLAYERS {
        sim.send(Input::join(player), Seconds(0.1));
    }
    sim.run_to(Seconds(0.2));
    sim
}

#[test]
fn every_level_loads_with_a_start_for_each_player() {
    let sim = run_of_two();
    let data = sim.context().data();

    let levels = all_levels(data);

    assert_eq!(levels.len(), 3);
    for path in levels {
        assert_eq!(data.load::<Level>(path).unwrap().starts.len(), PLAYERS);
    }
}

#[test]
fn each_player_steers_their_own_singer() {
    let mut sim = run_of_two();
    let [cat, frog] = sim.game().run.singers.map(|singer| singer.position);

    sim.send(Input::push(Pad::Left, 0.5).by(1), Seconds(0.2));
    sim.run_to(Seconds(1.2));

    let [cat_now, frog_now] = sim.game().run.singers.map(|singer| singer.position);
    assert_eq!(cat_now, cat);
    // Half of 90 pixels a second.
    assert!(frog_now.distance(frog - vec2(45.0, 0.0)) < 0.5);
}

#[test]
fn a_platform_drops_a_singer_on_its_rest() {
    let mut sim = run_of_two();
    // Just above the golden platform, which is gone from beat 3 to beat 4.
    sim.game_mut().run.singers[0].position = vec2(128.0, 80.0);

    sim.run_to(Beats(2.9));
    assert_eq!(sim.game().run.singers[0].position.y, 88.0);

    sim.run_to(Beats(3.5));
    assert!(sim.game().run.singers[0].position.y > 100.0);
}

#[test]
fn a_win_puts_the_typed_name_in_the_table_and_unlocks_the_next_level() {
    let mut sim = run_of_two();
    for note in sim.game().run.notes.clone() {
        sim.game_mut().run.singers[1].position = note;
        sim.step();
    }

    sim.send(Input::text(" Zoë & Kai "), Seconds(1.0));
    sim.send(Input::end_text(TextEnd::Confirmed), Seconds(1.0));
    sim.tap(Pad::A, Seconds(2.0));
    sim.run_to(Seconds(3.0));

    let progress = sim.context().save::<Progress>();
    assert_eq!(progress.table(FIRST)[0].name, "Zoë & Kai");
    assert_eq!(sim.game().level, SECOND);

    let mut next_launch = Sim::new(Duet::new(), 1).with_save(&*progress);
    assert_eq!(next_launch.step().game().level, SECOND);
}

#[test]
fn a_locked_level_can_be_chosen_only_by_its_flag() {
    let mut sim = Sim::new(Duet::new(), 1);
    sim.tap(Pad::Right, Seconds(0.5));
    assert_eq!(sim.run_to(Seconds(1.0)).game().level, FIRST);

    let mut sim = Sim::new(Duet::new(), 1).with_text_option("level", "2-stepping-stones");
    assert_eq!(sim.step().game().level, SECOND);
}
