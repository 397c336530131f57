//! What is kept from run to run: the grove, the seeds and the day's best.

use super::{give_drinks, new_sim, run_of, start_with_lasting_tips, tap_each};
use crate::actions::Act;
use crate::rules::{GROVE_SIZE, GrownTree, Mode, Progress, Rootscaped, Scene, Species};
use jam_engine::prelude::*;

#[test]
fn a_feat_unlocks_its_seed_which_then_has_bests_of_its_own() {
    let mut sim = start_with_lasting_tips();
    give_drinks(&mut sim, 15);
    tap_each(&mut sim, &[Act::Finish]);
    assert_eq!(sim.game().new_seeds, [Species::Maple]);
    let wild_best = sim.best("height");

    // The willow is still locked.
    tap_each(
        &mut sim,
        &[Act::Title, Act::Seeds, Act::Right, Act::Continue],
    );
    assert_eq!(sim.game().scene(), Scene::Seeds);
    tap_each(&mut sim, &[Act::Right, Act::Continue, Act::Continue]);
    give_drinks(&mut sim, 30);
    tap_each(&mut sim, &[Act::Finish]);

    assert!(sim.game().new_seeds.is_empty());
    assert_eq!(sim.best("height"), wild_best);
    assert!(sim.best("height maple") > wild_best);
    let grove = &sim.context().save::<Progress>().grove;
    let kinds: Vec<Species> = grove.iter().map(|tree| tree.species).collect();
    assert_eq!(kinds, [Species::Wild, Species::Maple]);
    assert_eq!(grove[0].metres(), wild_best as f32);
}

#[test]
fn a_full_grove_gives_up_its_shortest_tree_and_keeps_even_a_shorter_new_one() {
    let tree_of = |decimetres| GrownTree {
        decimetres,
        ..GrownTree::default()
    };
    let mut progress = Progress::default();

    for height in (0..=GROVE_SIZE as u32).rev() {
        progress.plant(tree_of(height));
    }

    assert_eq!(progress.grove.len(), GROVE_SIZE);
    assert_eq!(progress.grove[GROVE_SIZE - 2..], [2, 0].map(tree_of));
}

#[test]
fn the_days_world_follows_the_date_even_while_the_title_shows_and_keeps_a_streak() {
    let today = Day::of_unix_time(1_798_718_400);
    let mut sim = new_sim().on_day(today).verifying(Rootscaped::default());
    tap_each(&mut sim, &[Act::Pick(Mode::Daily as u8), Act::Continue]);
    assert_eq!(run_of(&mut sim).seed, 20_261_231);
    tap_each(&mut sim, &[Act::Finish, Act::Title]);

    sim.send(Input::today(today.next()), sim.time());
    tap_each(&mut sim, &[Act::Continue, Act::Finish]);

    assert_eq!(run_of(&mut sim).seed, 20_270_101);
    let daily = sim.context().save::<Progress>().daily;
    let height = run_of(&mut sim).harvest.height();
    assert_eq!(daily.best(today.next()), Some(height));
    assert_eq!(daily.streak(today.next()), 2);
}
