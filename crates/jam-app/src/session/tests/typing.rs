//! Typing in a text field, by keys, an input method and a gamepad.

use super::rig::Rig;
use crate::input::{Edit, Event, Motion};
use crate::session::HostRequest;
use crate::{Game, Setup};
use jam_sim::Control::{self, *};
use jam_sim::{Pad, TextEnd, TextField, Tick};

/// A opens a field of eight characters. The game turns its underscores into dashes.
#[derive(Clone, Debug, PartialEq)]
struct Form {
    name: TextField,
    is_editing: bool,
    ends: Vec<TextEnd>,
    pressed: Vec<Pad>,
}

impl Form {
    fn new() -> Self {
        Self {
            name: TextField::new(8),
            is_editing: false,
            ends: Vec::new(),
            pressed: Vec::new(),
        }
    }
}

impl Game for Form {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Form")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.pressed
            .extend(tick.all_presses().map(|press| press.action));
        self.is_editing |= tick.pressed(Pad::A);
        if self.is_editing {
            let end = tick.edit(&mut self.name);
            self.name.set_text(&self.name.text().replace('_', "-"));
            self.is_editing = end.is_none();
            self.ends.extend(end);
        }
    }
}

fn form(rig: &Rig) -> &Form {
    rig.game_as()
}

/// A form that Space has opened.
fn open_form() -> Rig {
    let mut rig = Rig::with_files(Form::new(), &[]);
    type_key(&mut rig, Space, " ");
    rig
}

fn insert(text: &str) -> Event {
    Event::edit(Edit::Insert(text.to_owned()))
}

/// Sends a key's events as a window does.
fn type_key(rig: &mut Rig, key: Control, text: &str) {
    rig.send(insert(text));
    rig.tap(&[key]);
}

#[test]
fn keys_type_and_press_nothing_until_enter_which_presses_nothing_either() {
    let mut rig = open_form();

    type_key(&mut rig, KeyW, "w");
    type_key(&mut rig, Space, " ");
    type_key(&mut rig, KeyE, "é");
    rig.tap(&[Enter]);
    type_key(&mut rig, KeyW, "w");

    assert_eq!(form(&rig).name.text(), "w é");
    assert_eq!(form(&rig).ends, [TextEnd::Confirmed]);
    assert_eq!(form(&rig).pressed, [Pad::A, Pad::Up]);
}

#[test]
fn escape_cancels_and_only_the_next_one_pauses() {
    let mut rig = open_form();

    rig.tap(&[Escape]);
    assert_eq!(form(&rig).ends, [TextEnd::Cancelled]);
    assert!(!rig.is_menu_open());

    rig.tap(&[Escape]);
    assert!(rig.is_menu_open());
}

#[test]
fn the_key_that_opened_the_field_types_nothing_while_it_is_held() {
    let mut rig = Rig::with_files(Form::new(), &[]);
    let repeat = |text: &str| Event::Edit {
        edit: Edit::Insert(text.to_owned()),
        is_repeat: true,
    };

    rig.send(Event::down(Space));
    rig.send(repeat(" "));
    rig.send(insert("a"));
    rig.send(repeat("a"));

    assert_eq!(form(&rig).name.text(), "aa");
    assert!(!rig.session.game.context().is_held(Pad::A));
}

#[test]
fn keys_that_were_meant_for_the_run_before_type_nothing() {
    let mut rig = open_form();
    let now = rig.now();
    rig.session
        .shell
        .ui
        .end_run(now, now, jam_clock::Seconds(0.5));

    type_key(&mut rig, KeyD, "d");
    rig.session.shell.note_shown();
    rig.wait(0.7);
    type_key(&mut rig, KeyA, "a");

    assert_eq!(form(&rig).name.text(), "a");
}

#[test]
fn an_input_methods_enter_commits_its_text_and_not_the_field() {
    let mut rig = open_form();

    rig.send(Event::edit(Edit::Compose("にほ".into())));
    rig.tap(&[Enter]);
    assert_eq!(form(&rig).name.text(), "");
    rig.send(insert("日本"));

    assert_eq!(form(&rig).name.text(), "日本");
    assert_eq!(form(&rig).ends, []);
}

#[test]
fn the_host_is_asked_for_the_clipboard_and_a_long_paste_is_cut_aloud() {
    let mut rig = open_form();
    rig.send(Event::edit(Edit::Paste));
    rig.send(insert("Ada\r\nLovelace"));
    assert_eq!(form(&rig).name.text(), "Ada Love");
    assert_eq!(
        rig.session.shell.notices(),
        ["There is room for only 8 characters."]
    );

    rig.send(Event::edit(Edit::Select(Motion::WordLeft)));
    rig.send(Event::edit(Edit::Cut));
    assert_eq!(form(&rig).name.text(), "Ada ");
    let mut requests = rig.session.take_host_requests();
    requests.retain(|request| !matches!(request, HostRequest::Typing(_)));
    assert_eq!(
        requests,
        [HostRequest::Paste, HostRequest::Copy("Love".into())]
    );
}

#[test]
fn the_host_allows_input_methods_only_while_the_field_is_edited_and_unpaused() {
    let mut rig = open_form();
    let is_typing = |rig: &mut Rig| match rig.session.take_host_requests().pop() {
        Some(HostRequest::Typing(state)) => state.is_some(),
        other => panic!("{other:?}"),
    };
    assert!(is_typing(&mut rig));

    rig.send(Event::FocusLost);
    assert!(!is_typing(&mut rig));
    type_key(&mut rig, Space, " ");
    rig.wait(0.2);
    assert!(is_typing(&mut rig));
    assert_eq!(form(&rig).name.text(), "");

    rig.tap(&[Enter]);
    assert!(!is_typing(&mut rig));
}

#[test]
fn the_rules_can_change_the_text_under_the_players_hands() {
    let mut rig = open_form();

    for text in ["a", "_", "b"] {
        rig.send(insert(text));
    }

    assert_eq!(form(&rig).name.text(), "a-b");
}

#[test]
fn a_gamepad_types_on_the_screens_keyboard() {
    let mut rig = open_form();

    // A, three keys right for d, a slip that B deletes, and round the left edge for j.
    let presses = [
        PadSouth, PadRight, PadRight, PadRight, PadSouth, PadSouth, PadEast,
    ];
    rig.tap_on_gamepad(0, &presses);
    rig.tap_on_gamepad(0, &[PadLeft, PadLeft, PadLeft, PadLeft, PadSouth]);
    // A space, and then a capital from the page of accents.
    rig.tap_on_gamepad(0, &[PadWest, BumperRight, PadUp, PadSouth, PadStart]);

    assert_eq!(form(&rig).name.text(), "Adj É");
    assert_eq!(form(&rig).ends, [TextEnd::Confirmed]);
    assert!(!rig.is_menu_open());
}

#[test]
fn a_replay_types_the_same() {
    let mut rig = open_form();
    rig.send(insert("Zoë_"));
    rig.send(Event::edit(Edit::Move(Motion::Start)));
    rig.send(insert("日"));
    rig.tap(&[Enter]);
    let played = form(&rig).clone();

    let replayed = rig.replay_with(Form::new());

    assert_eq!(played.name.text(), "日Zoë-");
    assert_eq!(*form(&replayed), played);
}
