//! How the song follows the run.

use super::{give_drinks, run_of, start_with_lasting_tips, tap_each};
use crate::actions::Act;
use crate::rules::{ASCENT, Rootscaped, Scene};
use jam_engine::prelude::*;

/// The layers that take turns once there are many splits.
const SWAPPED_LAYERS: [&str; 4] = ["lead", "bass", "claps", "shakers"];

/// Waits for a bar, so that every change has come in, and returns the layers that play.
fn layers_after_a_bar(sim: &mut Sim<Rootscaped>) -> Vec<String> {
    sim.run_to(sim.time() + Seconds(2.6));
    sim.layers().into_iter().map(str::to_owned).collect()
}

/// The names in `layers` that are not in `others`.
fn difference(layers: &[String], others: &[String]) -> Vec<String> {
    layers
        .iter()
        .filter(|layer| !others.contains(layer))
        .cloned()
        .collect()
}

/// Taps `act`, waits until a new scene would take presses again, and returns the scene.
fn scene_after_tap(sim: &mut Sim<Rootscaped>, act: Act) -> Scene {
    sim.tap(act, sim.time());
    sim.run_to(sim.time() + Seconds(0.6));
    sim.game().scene()
}

#[test]
fn layers_enter_at_3_8_12_and_16_splits_and_swap_once_at_each_multiple_of_5_from_18() {
    let mut sim = start_with_lasting_tips();
    let mut before = vec!["ground".to_owned()];
    for splits in 1..=60 {
        give_drinks(&mut sim, 1);
        let after = layers_after_a_bar(&mut sim);
        let entered = difference(&after, &before);
        let left = difference(&before, &after);

        let new_layer = match splits {
            3 => Some("melody"),
            8 => Some("echo"),
            12 => Some("chords"),
            16 => Some("shakers"),
            _ => None,
        };
        if let Some(layer) = new_layer {
            assert_eq!(entered, [layer]);
            assert!(left.is_empty(), "at {splits}");
        } else {
            let one_enters = splits >= 18 && splits % 5 == 0;
            // The first swap, at 20 splits, only adds a layer.
            let one_leaves = one_enters && splits > 20;
            assert_eq!(entered.len(), usize::from(one_enters), "at {splits}");
            assert_eq!(left.len(), usize::from(one_leaves), "at {splits}");
            for layer in entered.iter().chain(&left) {
                assert!(SWAPPED_LAYERS.contains(&layer.as_str()));
            }
        }
        before = after;
    }
}

#[test]
fn one_tick_can_jump_past_thresholds_and_a_restart_resets_all() {
    let mut sim = start_with_lasting_tips();

    give_drinks(&mut sim, 13);
    assert_eq!(
        layers_after_a_bar(&mut sim),
        ["ground", "melody", "echo", "chords"]
    );
    give_drinks(&mut sim, 8);
    assert_eq!(layers_after_a_bar(&mut sim).len(), 6);

    assert_eq!(scene_after_tap(&mut sim, Act::Finish), Scene::Over);
    assert_eq!(scene_after_tap(&mut sim, Act::Continue), Scene::Tree);
    assert_eq!(scene_after_tap(&mut sim, Act::SameSeed), Scene::Underground);

    assert_eq!(sim.layers(), ["ground"]);
    assert_eq!(run_of(&mut sim).seed, 1);
    assert_eq!(run_of(&mut sim).harvest.splits, 0);
    let over = sim.events("over").next().unwrap();
    assert_eq!(sim.best("height"), over.get::<f64>("height_m").unwrap());
}

#[test]
fn each_stratum_has_its_section_and_the_song_is_told_of_depth_and_thirst() {
    let mut sim = start_with_lasting_tips();
    let parameter = |sim: &Sim<Rootscaped>, name| sim.context().music().parameter(name).unwrap();

    sim.run_to(Seconds(150.0));

    let names: Vec<String> = sim
        .events("section")
        .filter_map(|it| it.get("name"))
        .collect();
    let strata = ["topsoil", "clay", "gravel", "limestone", "caves"];
    assert_eq!(names.join(" "), strata.join(" descent "));
    // It has gone 1,050 of 1,500, and used 150 s of its 600.
    assert_eq!(parameter(&sim, "depth"), 0.7);
    assert_eq!(parameter(&sim, "thirst"), 0.25);
    give_drinks(&mut sim, 1);
    assert_eq!(parameter(&sim, "thirst"), 0.0);
}

#[test]
fn a_taller_tree_has_more_instruments_and_a_great_one_a_coda() {
    let finale_of = |drinks| {
        let mut sim = start_with_lasting_tips();
        give_drinks(&mut sim, drinks);
        tap_each(&mut sim, &[Act::Finish, Act::Continue]);
        let began = sim.game().scenes.began() + ASCENT;
        let layers = [1.0, 14.0].map(|age| sim.run_to(began + Seconds(age)).layers().len());
        sim.run_to(began + Seconds(16.0));
        (layers, sim.context().music().section() == Some("canopy"))
    };

    // These trees are 0.8, 10.0 and 30.6 m tall.
    assert_eq!(finale_of(1), ([1, 1], false));
    assert_eq!(finale_of(40), ([1, 3], false));
    assert_eq!(finale_of(200), ([1, 5], true));
}
