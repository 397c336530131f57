//! Several players on gamepads and on parts of the keyboard, and analogue actions.

use super::rig::Rig;
use crate::flags::Flags;
use crate::input::{Analog, Event, PadChange};
use crate::{Game, Setup, Sim, View};
use glam::{Vec2, vec2};
use jam_sim::Control::*;
use jam_sim::{Action, Binding, Hands, KeyboardPart, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Drive {
    Left,
    Right,
    Gas,
    /// No part of the keyboard has it. It dismisses player 0.
    Kick,
}

impl Action for Drive {
    const BINDINGS: &'static [Binding<Self>] = &[
        Binding::new(Self::Left, "Left", &[ArrowLeft, StickLeft]),
        Binding::new(Self::Right, "Right", &[ArrowRight, StickRight]),
        Binding::new(Self::Gas, "Gas", &[Space, PadSouth, TriggerRight]),
        Binding::new(Self::Kick, "Kick", &[KeyK]),
    ];
    const KEYBOARD_PARTS: &'static [KeyboardPart<Self>] = &[
        KeyboardPart::new("West", &[(Self::Left, KeyA), (Self::Gas, KeyW)]),
        KeyboardPart::new("East", &[(Self::Left, ArrowLeft), (Self::Gas, ArrowUp)]),
    ];
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Race {
    seats: usize,
    /// The players, in the order in which they joined.
    joins: Vec<usize>,
    presses: Vec<(usize, Drive)>,
    /// These three are by the player's number.
    steering: [f32; 4],
    gas: [f32; 4],
    is_unplugged: [bool; 4],
}

impl Race {
    fn for_up_to(seats: usize) -> Self {
        Self {
            seats,
            ..Self::default()
        }
    }
}

impl Game for Race {
    type Action = Drive;

    fn setup() -> Setup<Self> {
        Setup::new("Race")
    }

    fn update(&mut self, tick: &mut Tick<Drive>) {
        tick.seat_players(self.seats);
        for player in tick.players() {
            let index = player.index();
            self.joins.extend(player.is_new().then_some(index));
            self.steering[index] = player.analog_axis(Drive::Left, Drive::Right);
            self.gas[index] = player.strength(Drive::Gas);
            self.is_unplugged[index] = player.is_unplugged();
        }
        self.presses
            .extend(tick.all_presses().map(|press| (press.player, press.action)));
        if tick.pressed(Drive::Kick) {
            tick.dismiss_player(0);
        }
    }
}

fn race(seats: usize) -> Rig {
    Rig::with_files(Race::for_up_to(seats), &[])
}

fn game(rig: &Rig) -> &Race {
    rig.game_as()
}

fn view(rig: &Rig) -> View<'_> {
    View {
        context: rig.session.game.context(),
        shell: &rig.session.shell,
        time: rig.session.time,
        dt: 0.0,
    }
}

/// Gamepad 7 is player 0, the east keys player 1, gamepad 3 player 2 and the west keys player 3.
fn full_race() -> Rig {
    let mut rig = race(4);
    rig.tap_on_gamepad(7, &[PadSouth]);
    rig.tap(&[ArrowUp]);
    rig.tap_on_gamepad(3, &[PadStart]);
    rig.tap(&[KeyA]);
    rig
}

#[test]
fn players_join_in_the_order_of_their_first_press_which_does_nothing_else() {
    let mut rig = full_race();
    assert_eq!(game(&rig).joins, [0, 1, 2, 3]);
    assert_eq!(game(&rig).presses, []);
    assert!(!rig.is_menu_open());

    // A fifth finds no seat, and Space is in neither part of the keyboard.
    rig.tap_on_gamepad(9, &[PadSouth, PadSouth]);
    rig.tap(&[Space, KeyW, ArrowLeft]);
    rig.tap_on_gamepad(3, &[PadSouth]);
    assert_eq!(
        game(&rig).presses,
        [(3, Drive::Gas), (1, Drive::Left), (2, Drive::Gas)]
    );
}

#[test]
fn two_gamepads_hold_and_steer_at_once() {
    let mut rig = full_race();

    rig.send(Event::Gamepad(7, PadChange::Down(PadSouth)));
    rig.push_stick(7, vec2(-1.0, 0.0));
    // With a dead zone of 0.2, this is half way.
    rig.push_stick(3, vec2(0.6, 0.0));
    rig.tap_on_gamepad(3, &[PadSouth]);

    assert_eq!(game(&rig).steering, [-1.0, 0.0, 0.5, 0.0]);
    assert_eq!(game(&rig).gas, [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_gamepad_that_lies_on_its_stick_does_not_join() {
    let mut rig = race(2);

    rig.push_stick(0, Vec2::X);

    assert_eq!(game(&rig).joins, [0; 0]);
}

#[test]
fn an_unplugged_player_keeps_their_seat_for_the_next_gamepad() {
    let mut rig = race(3);
    rig.tap_on_gamepad(0, &[PadSouth]);
    rig.tap_on_gamepad(1, &[PadSouth]);
    rig.send(Event::Gamepad(0, PadChange::Down(PadSouth)));

    rig.send(Event::Gamepad(0, PadChange::Unplugged));
    assert!(rig.is_menu_open());
    assert!(rig.session.shell.notices()[0].starts_with("Player 1’s gamepad is unplugged"));
    rig.tap(&[Escape]);
    rig.wait(0.2);
    assert_eq!(game(&rig).is_unplugged, [true, false, false, false]);
    assert_eq!(game(&rig).gas[0], 0.0);

    // Keys take the free seat, and the gamepad comes back under another number.
    rig.tap(&[KeyW]);
    rig.tap_on_gamepad(5, &[PadSouth, PadSouth]);
    assert_eq!(game(&rig).joins, [0, 1, 2]);
    assert_eq!(game(&rig).is_unplugged, [false; 4]);
    assert_eq!(game(&rig).presses.last(), Some(&(0, Drive::Gas)));
}

#[test]
fn a_shared_key_works_with_no_seat_and_a_dismissed_seat_is_free() {
    let mut rig = race(2);
    rig.tap(&[KeyW, ArrowUp, KeyK]);

    rig.tap_on_gamepad(0, &[PadSouth, PadSouth]);
    rig.tap(&[KeyW]);

    assert_eq!(game(&rig).joins, [0, 1, 0]);
    assert_eq!(game(&rig).presses, [(0, Drive::Kick), (0, Drive::Gas)]);
}

#[test]
fn prompts_name_each_players_own_control_and_the_ways_left_to_join() {
    let mut rig = race(3);
    let join_prompt = |rig: &Rig| view(rig).join_prompt(Drive::Gas);
    assert_eq!(join_prompt(&rig).unwrap(), "W, Up or a gamepad’s A");

    rig.tap(&[ArrowUp]);
    rig.tap_on_gamepad(0, &[PadSouth]);
    assert_eq!(join_prompt(&rig).unwrap(), "W or a gamepad’s A");
    let view = view(&rig);
    let prompts = [0, 1, 2].map(|player| view.prompt_for(player, Drive::Gas));
    assert_eq!(prompts, [Some("Up"), Some("A"), None]);
    assert_eq!(view.prompt_for(0, Drive::Kick), Some("K"));

    rig.tap(&[KeyW]);
    assert_eq!(join_prompt(&rig), None);
}

#[test]
fn each_players_controls_are_rebound_apart_and_are_kept() {
    let mut rig = full_race();
    rig.tap(&[Escape]);
    // The page opens on the west keys, which were pressed last. They take the east's gas.
    rig.choose(&["Options", "Controls", "Gas"]);
    rig.tap(&[ArrowUp]);
    // Two steps on is the first player's gamepad, for which a key will not do.
    rig.choose(&["For", "For", "Gas"]);
    rig.tap(&[KeyJ]);
    rig.tap_on_gamepad(7, &[PadWest]);

    let mut rig = rig.relaunch_as(Race::for_up_to(4), Flags::default(), None);
    rig.tap_on_gamepad(0, &[PadSouth, PadSouth, PadWest]);
    rig.tap_on_gamepad(1, &[PadSouth, PadSouth, PadWest]);
    rig.tap(&[KeyA, ArrowLeft, ArrowUp, KeyW]);
    assert_eq!(
        game(&rig).presses,
        [0, 1, 2, 3].map(|player| (player, Drive::Gas))
    );
    assert!(rig.session.shell.saves.settings.controls.is_empty());
}

#[test]
fn a_replay_has_every_players_joins_presses_and_pushes() {
    let mut rig = full_race();
    rig.push_stick(3, vec2(0.6, 0.0));
    rig.tap(&[KeyW, ArrowLeft]);
    rig.send(Event::Gamepad(7, PadChange::Unplugged));
    rig.tap(&[Escape]);
    rig.wait(0.2);
    let played = game(&rig).clone();

    let replayed = rig.replay_with(Race::for_up_to(4));

    assert_eq!(*game(&replayed), played);
}

#[test]
fn a_lone_player_has_every_device_and_a_trigger_has_a_strength() {
    let mut rig = race(1);
    rig.tap(&[Space]);
    rig.tap_on_gamepad(4, &[PadSouth]);
    assert_eq!(game(&rig).presses, [(0, Drive::Gas); 2]);

    // With a dead zone of 0.05, this is half way.
    let analog = Analog {
        right_trigger: 0.525,
        ..Analog::default()
    };
    rig.send(Event::Gamepad(4, PadChange::Moved(analog)));
    assert_eq!(game(&rig).gas[0], 0.5);
}

#[test]
fn a_lone_players_gamepad_lets_go_of_everything_when_another_takes_over() {
    let mut rig = race(1);
    rig.send(Event::Gamepad(1, PadChange::Down(PadSouth)));
    rig.push_stick(1, Vec2::X);

    rig.send(Event::Gamepad(2, PadChange::Down(PadSouth)));
    assert_eq!(game(&rig).steering[0], 0.0);

    // The first one's release must not end the second one's press.
    rig.send(Event::Gamepad(1, PadChange::Up(PadSouth)));
    assert_eq!(game(&rig).gas[0], 1.0);
    rig.send(Event::Gamepad(2, PadChange::Up(PadSouth)));
    assert_eq!(game(&rig).gas[0], 0.0);
}

#[test]
fn a_bot_plays_for_several() {
    let bot = |_: &Race, hands: &mut Hands<Drive>| {
        hands.of_player(0).hold(Drive::Left, true);
        hands.of_player(1).push(Drive::Right, 0.25);
    };
    let mut sim = Sim::new(Race::for_up_to(2), 1).with_bot(bot);

    let race = sim.step().step().game();

    assert_eq!(race.joins, [0, 1]);
    assert_eq!(race.steering, [-1.0, 0.25, 0.0, 0.0]);
}
