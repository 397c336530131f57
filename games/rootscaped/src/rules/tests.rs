use super::bugs::{Bug, Kind, RANGE};
use super::earth::{Disc, Earth};
use super::run::Run;
use super::tip::{Steering, Tip};
use super::*;

fn run(sim: &mut Sim<Rootscaped>) -> &mut Run {
    sim.game_mut().run.as_mut().unwrap()
}

fn tips(sim: &mut Sim<Rootscaped>) -> Vec<Tip> {
    run(sim)
        .tips
        .query_mut::<&Tip>()
        .into_iter()
        .copied()
        .collect()
}

/// A run in earth that holds nothing.
fn empty(sim: Sim<Rootscaped>) -> Sim<Rootscaped> {
    let mut sim = sim.skipping_title();
    let earth = &mut run(sim.step()).earth;
    (earth.pools, earth.rocks, earth.bugs) = (Vec::new(), Vec::new(), Vec::new());
    sim
}

fn new() -> Sim<Rootscaped> {
    Sim::new(Rootscaped::default(), 1)
}

fn stops(sim: &Sim<Rootscaped>) -> Vec<String> {
    sim.events("stop")
        .filter_map(|stop| stop.get("cause"))
        .collect()
}

/// Gives the first tip `count` drinks in one tick.
fn water(sim: &mut Sim<Rootscaped>, count: usize) {
    let at = tips(sim)[0].at;
    (run(sim).earth.pools, run(sim).drunk) =
        (vec![Disc { at, radius: 0.2 }; count], vec![None; count]);
    sim.step();
}

/// The layers after a bar, in which no tip is lost.
fn layers_after_a_bar(sim: &mut Sim<Rootscaped>) -> Vec<String> {
    sim.run_to(sim.time() + Seconds(2.6))
        .layers()
        .into_iter()
        .map(str::to_owned)
        .collect()
}

fn lasting() -> Sim<Rootscaped> {
    empty(new().with_tuning(|text| {
        text.replace("capacity = 8", "capacity = 600")
            .replace("wither = 45", "wither = 9999")
    }))
}

#[test]
fn layers_enter_at_3_8_12_and_16_splits_and_swap_once_at_each_multiple_of_5_from_18() {
    let (mut sim, mut before) = (lasting(), vec!["ground".to_owned()]);
    for splits in 1..=60 {
        water(&mut sim, 1);
        let now = layers_after_a_bar(&mut sim);
        let [entered, left] = [(&now, &before), (&before, &now)].map(|(a, b)| {
            a.iter()
                .filter(|layer| !b.contains(layer))
                .cloned()
                .collect::<Vec<_>>()
        });
        let swaps = splits >= 18 && splits % 5 == 0;
        match [(3, "melody"), (8, "echo"), (12, "chords"), (16, "shakers")]
            .iter()
            .find(|entry| entry.0 == splits)
        {
            Some(&(_, layer)) => assert_eq!((entered, left), (vec![layer.to_owned()], vec![])),
            None => {
                assert_eq!(
                    [entered.len(), left.len()],
                    [swaps, swaps && splits > 20].map(usize::from),
                    "at {splits}"
                );
                assert!(
                    entered
                        .iter()
                        .chain(&left)
                        .all(|layer| ["lead", "bass", "claps", "shakers"].contains(&layer.as_str()))
                );
            }
        }
        before = now;
    }
}

#[test]
fn one_tick_can_jump_past_thresholds_and_a_restart_resets_all() {
    let mut sim = lasting();
    water(&mut sim, 13);
    assert_eq!(
        layers_after_a_bar(&mut sim),
        ["ground", "melody", "echo", "chords"]
    );
    water(&mut sim, 8);
    assert_eq!(layers_after_a_bar(&mut sim).len(), 6);
    for (act, scene) in [
        (Act::Finish, Scene::Over),
        (Act::Continue, Scene::Tree),
        (Act::SameSeed, Scene::Underground),
    ] {
        sim.tap(act, sim.time());
        assert_eq!(sim.run_to(sim.time() + Seconds(0.6)).game().scene, scene);
    }
    assert_eq!(sim.layers(), ["ground"]);
    assert_eq!((run(&mut sim).seed, run(&mut sim).harvest.splits), (1, 0));
    assert_eq!(
        sim.best("height"),
        sim.events("over")
            .next()
            .unwrap()
            .get::<f64>("height_m")
            .unwrap()
    );
}

#[test]
fn a_child_leaves_at_30_to_90_degrees_and_past_256_tips_a_drink_only_refills() {
    let mut sim = lasting();
    water(&mut sim, 300);
    let angles: Vec<f32> = tips(&mut sim)[1..]
        .iter()
        .map(|tip| Vec2::Y.angle_to(tip.heading).to_degrees())
        .collect();
    assert!(
        angles
            .iter()
            .all(|angle| (29.9..90.1).contains(&angle.abs()))
            && angles.iter().any(|&angle| angle < 0.0)
    );
    assert_eq!(
        (
            tips(&mut sim).len(),
            run(&mut sim).harvest.splits,
            run(&mut sim).harvest.water
        ),
        (256, 255, 300)
    );
}

#[test]
fn a_tip_dries_after_8_seconds_or_sooner_and_no_deeper_when_sped_up() {
    let ends = [false, true].map(|boosts| {
        let mut sim = empty(new());
        sim.send(
            if boosts {
                Input::press(Act::Boost)
            } else {
                Input::release(Act::Boost)
            },
            Seconds(0.0),
        );
        sim.run_until(Seconds(20.0), |game| game.scene == Scene::Over);
        assert_eq!(stops(&sim), ["dry"]);
        (
            (sim.time().0 * 10.0).round() / 10.0,
            run(&mut sim).harvest.length.round(),
        )
    });
    assert_eq!(ends, [(8.0, 56.0), (3.4, 50.0)]);
}

#[test]
fn speeding_up_can_be_a_toggle() {
    let mut sim = empty(new().with_option("boost", 1.0));
    sim.tap(Act::Boost, Seconds(0.1));
    sim.tap(Act::Boost, Seconds(1.0));
    assert_eq!(
        [0.9, 1.1].map(|time| run(sim.run_to(Seconds(time))).steering.is_boosted),
        [true, false]
    );
}

#[test]
fn no_tip_passes_through_a_pebble_at_any_speed() {
    for speed in [7, 15, 200, 4800] {
        let mut sim = empty(new().with_tuning(|text| {
            text.replace("speed = [7, 15]", &format!("speed = [{speed}, 15]"))
        }));
        run(&mut sim).earth.rocks.push(Disc {
            at: vec2(0.0, 30.0),
            radius: 0.02,
        });
        sim.run_until(Seconds(20.0), |game| game.scene == Scene::Over);
        assert_eq!(
            (stops(&sim), run(&mut sim).harvest.depth.round()),
            (vec!["rock".to_owned()], 30.0),
            "at {speed} u/s"
        );
    }
}

#[test]
fn walls_and_the_surface_turn_a_tip_back_and_one_left_behind_withers() {
    let mut sim = empty(new().with_tuning(|text| {
        text.replace("capacity = 8", "capacity = 600")
            .replace("droop = 20", "droop = 0")
    }));
    run(&mut sim).tips.spawn((Tip {
        number: 9,
        at: vec2(45.0, 2.0),
        heading: vec2(0.99, -0.14),
        water: 1.0,
    },));
    while stops(&sim).is_empty() {
        assert!(
            tips(sim.step())
                .iter()
                .all(|tip| tip.at.x <= 50.0 && tip.at.y >= 1.0)
        );
    }
    assert_eq!(
        (stops(&sim), tips(&mut sim).len()),
        (vec!["withered".to_owned()], 1)
    );
}

#[test]
fn reaching_the_water_table_wins() {
    let mut sim = lasting();
    assert!(sim.run_until(Seconds(300.0), |game| game.scene == Scene::Over));
    assert!(run(&mut sim).harvest.has_won && stops(&sim).is_empty());
    assert_eq!(
        sim.sounds()
            .iter()
            .filter(|sound| *sound == "stratum")
            .count(),
        4
    );
}

#[test]
fn a_grub_warns_for_a_beat_or_more_and_lunges_on_one() {
    let mut sim = empty(new());
    run(&mut sim).earth.bugs.push(Bug {
        kind: Kind::Grub,
        home: vec2(4.0, 30.0),
        phase: 0.0,
        side: 1.0,
        lunge: None,
    });
    sim.run_until(Seconds(9.0), |game| game.scene == Scene::Over);
    let (lunge, beat) = (run(&mut sim).earth.bugs[0].lunge.unwrap(), sim.time());
    assert!(
        lunge.beat.fract() == 0.0
            && lunge.beat >= lunge.woke + 1.0
            && run(&mut sim).beat_at(beat) > lunge.beat
    );
    assert_eq!(stops(&sim), ["bug"]);
}

#[test]
fn zen_has_no_bugs_stops_no_tip_sets_no_best_and_is_ended_by_the_player() {
    let mut sim = new()
        .with_option("zen", 1.0)
        .with_option("tips", 200.0)
        .skipping_title();
    assert_eq!(
        (tips(sim.run_to(Seconds(60.0))).len(), stops(&sim).len()),
        (256, 0)
    );
    let (tips, earth) = (tips(&mut sim), &run(&mut sim).earth);
    assert!(
        earth.bugs.is_empty()
            && tips.iter().all(|tip| earth
                .rocks
                .iter()
                .all(|rock| rock.at.distance(tip.at) > 0.89 * rock.radius))
    );
    sim.tap(Act::Continue, sim.time());
    assert_eq!(
        (sim.step().game().scene, sim.best("height")),
        (Scene::Over, 0.0)
    );
}

#[test]
fn from_every_pool_of_1000_seeds_a_steered_tip_reaches_a_deeper_one_on_one_fill() {
    let numbers = new().context().tuning::<Numbers>();
    let strides = [-1.0, 0.0, 1.0].map(|turn| {
        Steering {
            turn,
            is_steered: true,
            is_boosted: false,
        }
        .stride(0.04, &numbers)
    });
    for seed in 0..1000 {
        let earth = Earth::new(seed, &numbers);
        for &pool in &earth.pools {
            let rocks = &earth.rocks[earth::between(&earth.rocks, pool.at.y, pool.at.y + 56.0)];
            // It starts straight down, and steers for a spot a little further along the line to its goal.
            let reaches = |goal: Vec2| {
                let (mut tip, line) = (
                    Tip {
                        number: 0,
                        at: pool.at,
                        heading: Vec2::Y,
                        water: 1.0,
                    },
                    (goal - pool.at).normalize(),
                );
                while tip.water > 0.0 && tip.at.distance(goal) > 1.0 {
                    let off = tip
                        .heading
                        .perp_dot(pool.at + line * ((tip.at - pool.at).dot(line) + 2.5) - tip.at);
                    let (from, to) = (
                        tip.at,
                        tip.aim(
                            strides[usize::from(off < 0.15) + usize::from(off < -0.15)],
                            earth.half_width,
                        ),
                    );
                    let is_stopped = rocks
                        .iter()
                        .any(|rock| rock.core().touched(from, to).is_some());
                    (tip.at, tip.water) = (
                        to,
                        if is_stopped {
                            0.0
                        } else {
                            tip.water - strides[0].thirst
                        },
                    );
                }
                tip.water > 0.0
            };
            assert!(
                earth.onward(pool, 56.0).into_iter().any(reaches),
                "seed {seed}: no way on from {pool:?}"
            );
        }
    }
}

#[test]
fn hazards_keep_their_distance_and_their_range() {
    let numbers = new().context().tuning::<Numbers>();
    for seed in 0..10 {
        let earth = Earth::new(seed, &numbers);
        let homes = earth.bugs.iter().map(|bug| Disc {
            at: bug.home,
            radius: 1.2,
        });
        for hazard in earth.rocks.iter().copied().chain(homes) {
            assert!(hazard.at.y - hazard.radius >= 26.0);
            assert!(
                earth
                    .pools
                    .iter()
                    .all(|pool| pool.at.distance(hazard.at) >= pool.radius + hazard.radius + 1.999)
            );
        }
        for (bug, beat) in earth
            .bugs
            .iter()
            .flat_map(|bug| (0..40).map(move |beat| (bug, beat as f32 * 1.7)))
        {
            bug.parts(beat, 50.0, |part| {
                assert!(
                    ((part.body.at - bug.home).abs() + part.body.radius)
                        .cmple(vec2(bug.breadth(), RANGE))
                        .all()
                )
            });
        }
        assert!(
            Kind::ALL
                .iter()
                .all(|&kind| earth.bugs.iter().any(|bug| bug.kind == kind))
        );
    }
}

#[test]
fn the_world_is_the_same_whatever_the_route() {
    let [mut left, mut bot] = [new().skipping_title(), new().autoplaying()];
    left.send(Input::press(Act::Left), Seconds(1.0));
    let [left, bot] = [
        run(left.run_to(Seconds(7.0))),
        run(bot.run_to(Seconds(25.0))),
    ]
    .map(|run| {
        run.earth.bugs.iter_mut().for_each(|bug| bug.lunge = None);
        (run.earth.clone(), run.harvest.depth)
    });
    assert!(left.0 == bot.0 && bot.1 > 2.0 * left.1);
}
