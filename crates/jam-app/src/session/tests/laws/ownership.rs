//! A press belongs to the widget on which it began. It never acts on another, nor on a page that
//! opened under it. Areas of play may opt in to sliding.

use super::arcade::{Arcade, Scene};
use super::{PAGES, open_page, pick, point_in, whole};
use crate::input::{Event, FingerPhase};
use crate::testing::{TestScreen, Tester};
use crate::ui::Role;
use glam::{Vec2, vec2};
use jam_draw::Rect;
use jam_sim::{Dice, Pad};
use rand::{RngExt, SeedableRng};
use std::collections::BTreeSet;

/// What a press has acted on, whatever it did to it and however often.
#[derive(Debug, PartialEq)]
struct Outcome {
    page: Option<&'static str>,
    /// The names of the settings that have changed.
    settings: BTreeSet<String>,
    /// The slider's two actions both count as `Up`.
    actions: BTreeSet<String>,
    has_quit: bool,
}

/// One press at one place, which is played several times in different ways.
struct Case {
    screen: TestScreen,
    /// The rows that lead to its page. `None` for the game's title.
    page: Option<&'static [&'static str]>,
}

impl Case {
    fn open(&self, tester: &mut Tester<Arcade>) {
        tester.relaunch(Arcade::default(), "", self.screen);
        if let Some(rows) = self.page {
            open_page(tester, self.screen, rows);
        }
    }

    fn play(&self, tester: &mut Tester<Arcade>, act: impl FnOnce(&mut Tester<Arcade>)) -> Outcome {
        self.open(tester);
        let settings_before = settings_of(tester);
        act(tester);
        tester.wait(0.1);

        let settings = settings_of(tester);
        let changed = settings.symmetric_difference(&settings_before);
        let name_of = |line: &String| line.split(':').next().unwrap().to_owned();
        let presses = tester.game().presses.iter();
        Outcome {
            page: tester.session.shell.page_title(),
            settings: changed.map(name_of).collect(),
            actions: presses
                .map(|press| format!("{press:?}").replace("Down", "Up"))
                .collect(),
            has_quit: tester.session.is_over(),
        }
    }
}

/// One line for each setting.
fn settings_of(tester: &Tester<Arcade>) -> BTreeSet<String> {
    let text = format!("{:#?}", tester.session.shell.saves.settings);
    text.lines().map(str::to_owned).collect()
}

fn near(rng: &mut Dice, at: Vec2) -> Vec2 {
    point_in(rng, Rect::centered(at, Vec2::splat(10.0)))
}

#[test]
fn a_sloppy_press_acts_on_the_widget_where_it_began_or_on_nothing() {
    let mut tester = Tester::new(Arcade::default(), "", TestScreen::DESKTOP);
    let mut cases_that_acted = 0;
    for seed in 0..150 {
        let rng = &mut Dice::seed_from_u64(seed);
        let page = pick(rng, &PAGES);
        let case = Case {
            screen: pick(rng, &TestScreen::ALL),
            page: rng.random_bool(0.75).then_some(page),
        };
        case.open(&mut tester);
        let mut widgets = tester.session.shell.targets();
        widgets.retain(|target| target.command().is_some());
        let widget = pick(rng, &widgets);
        let area = tester.area_in_points(&widget);
        // A tap at a slider's knob would change nothing, so these are pressed in the middle.
        let is_on_slider = |target: &crate::ui::Target| {
            target.label == widget.label && matches!(target.role, Role::Slider { .. })
        };
        let at = if widgets.iter().any(is_on_slider) {
            area.center() - vec2(5.0, 0.0)
        } else {
            point_in(rng, area.grown(-0.5))
        };

        let nothing = case.play(&mut tester, |_| {});
        let clean = case.play(&mut tester, |tester| tester.drag(&[at]));
        let jittering = case.play(&mut tester, |tester| {
            tester.drag(&[at, near(rng, at), near(rng, at), near(rng, at)]);
        });
        let held = case.play(&mut tester, |tester| {
            tester.press(at);
            tester.wait(rng.random_range(0.3..1.2));
            tester.release(near(rng, at));
        });
        let sliding = case.play(&mut tester, |tester| {
            let screen = whole(case.screen);
            tester.drag(&[at, point_in(rng, screen), point_in(rng, screen)]);
        });
        let doubled = case.play(&mut tester, |tester| {
            tester.drag(&[at]);
            tester.wait(rng.random_range(0.0..0.3));
            tester.drag(&[near(rng, at)]);
        });

        let what = format!("seed {seed}, on {:?}", widget.label);
        assert_eq!(jittering, clean, "{what}");
        assert_eq!(held, clean, "{what}");
        // A switch that is pressed twice is as it was.
        for outcome in [sliding, doubled] {
            assert!(
                outcome == clean || outcome == nothing,
                "{what}: {outcome:?}"
            );
        }
        cases_that_acted += u32::from(clean != nothing);
    }
    assert!(cases_that_acted > 90, "{cases_that_acted}");
}

#[test]
fn a_finger_slides_between_areas_of_play_only_if_they_allow_it() {
    let screen = TestScreen::UPRIGHT_PHONE;
    let left = vec2(100.0, 500.0);
    let right = vec2(300.0, 500.0);
    let pause_button = vec2(370.0, 20.0);
    let mut tester = Tester::new(Arcade::default(), "", screen);

    for (slides, expected) in [(false, &[Pad::Left][..]), (true, &[Pad::Left, Pad::Right])] {
        let game = Arcade {
            slides,
            ..Arcade::default()
        };
        tester.relaunch(game, "--play", screen);
        tester.drag(&[left, right, pause_button]);

        let presses: Vec<Pad> = tester.game().presses.iter().map(|press| press.1).collect();
        assert_eq!(presses, expected);
        assert!(!tester.is_menu_open());
    }
}

#[test]
fn a_slider_taps_its_actions_once_for_each_step() {
    let mut tester = Tester::new(Arcade::default(), "", TestScreen::WIDE_PHONE);
    let slider = tester.area_of("Level");
    let far_right = slider.max + 50.0;

    tester.drag(&[slider.center(), far_right]);
    assert_eq!(tester.game().level, 10);

    tester.tap(slider.center());
    assert_eq!(tester.game().level, 5);
}

#[test]
fn a_finger_that_the_system_takes_away_presses_nothing() {
    let mut tester = Tester::new(Arcade::default(), "", TestScreen::UPRIGHT_PHONE);
    let at = tester.area_of("Play").center();

    tester.press(at);
    tester.send(Event::Touch {
        finger: 1,
        phase: FingerPhase::Cancelled,
        position: at / vec2(390.0, 664.0),
    });
    tester.wait(0.1);

    assert_eq!(tester.game().scenes.current(), Scene::Title);
}
