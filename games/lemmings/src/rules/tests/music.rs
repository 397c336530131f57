//! What the song does in a run.

use super::*;

/// Each section that has begun, with its beat.
fn sections(sim: &Sim<Lemmings>) -> Vec<(String, f64)> {
    let events = sim.events("section");
    let named = events.map(|it| (it.get("name").unwrap(), it.get("beat").unwrap()));
    named.collect()
}

#[test]
fn each_country_is_entered_through_a_fill_on_the_bar_and_three_minutes_repeat_no_strain() {
    let mut sim = Sim::new(Lemmings::default(), 3).autoplaying();
    sim.run_to(Seconds(180.0));

    let sections = sections(&sim);
    assert_eq!(sections[0], ("count-off".to_owned(), 0.0));
    assert!(sections.iter().all(|(_, beat)| beat % 4.0 == 0.0));
    let names: Vec<&str> = sections.iter().map(|(name, _)| name.as_str()).collect();
    for entrance in [["toms", "farm"], ["roll", "town"], ["toms", "snow"]] {
        assert!(names.windows(2).any(|pair| pair == entrance), "{names:?}");
    }
    assert!(names.windows(2).any(|pair| pair == ["roll", "tundra-2"]));
}

#[test]
fn the_band_stumbles_while_out_of_step_and_ends_on_the_next_beat() {
    let mut scene = Scene::new(1.0).with(1, car(5, 9));
    let stumble = |scene: &Scene| scene.sim.context().music().parameter("stumble");

    scene.play("*..");
    assert_eq!(stumble(&scene), Some(1.0));
    for beat in 3..9 {
        scene.press(Act::Flourish, beat, 0.0);
    }
    scene.run_to(8, 100.0);
    assert_eq!(stumble(&scene), Some(0.0));

    scene.press(Act::Up, 9, 20.0);
    scene.sim.run_to(Beats(20.0));
    let last = sections(&scene.sim).pop().unwrap();
    assert_eq!(last, ("tundra-end".to_owned(), 10.0));
    assert!(scene.sim.context().music().has_ended());
}
