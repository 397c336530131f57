//! A four-lane note chart, with hold notes and a change of tempo. Play it with D, F, J and K.
//!
//! A `Judge` grades a press against the nearest beat. Here each note has a beat of its own, so a
//! press is graded against that, with `Timing` and `Windows`.

use jam_engine::prelude::*;

const SONG: &str = "music/chart.toml";
/// One character for each half beat: a lane's digit for a note, `-` to go on holding that note, or
/// `.` for a rest. The spaces only mark the bars.
const CHART: &str = "0.1.2.12 3.1.0--- 0.1.3.23 3.1.0123 0.1.3.13 2.1.0.12 1.2.3212 3.1.2---";
/// The silence before the song, in which the first notes come into view.
const LEAD_IN: Seconds = Seconds(2.0);
/// The chart starts again after this beat.
const LAST_BEAT: Beats = Beats(36.0);
/// A hold note may be let go this long before its end.
const RELEASE_GRACE: Beats = Beats(0.25);

const LANES: [Lane; 4] = [Lane(0), Lane(1), Lane(2), Lane(3)];
const LANE_COLORS: [Color; 4] = [Color::ROSE, Color::GOLD, Color::MINT, Color::SKY];
/// The height of the rings, which a note reaches on its beat.
const TARGET_Y: f32 = 240.0;
/// In units a second.
const FALL_SPEED: f32 = 420.0;

/// A lane, counted from the left. It is also the action that plays the lane.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Lane(usize);

impl Action for Lane {
    const BINDINGS: &'static [Binding<Self>] = &[
        Binding::new(Lane(0), "Lane 1", &[Control::KeyD, Control::PadLeft]),
        Binding::new(Lane(1), "Lane 2", &[Control::KeyF, Control::PadUp]),
        Binding::new(Lane(2), "Lane 3", &[Control::KeyJ, Control::PadNorth]),
        Binding::new(Lane(3), "Lane 4", &[Control::KeyK, Control::PadEast]),
    ];
}

impl Lane {
    fn x(self) -> f32 {
        self.0 as f32 * 130.0 - 195.0
    }

    fn color(self) -> Color {
        LANE_COLORS[self.0]
    }
}

struct Note {
    lane: Lane,
    start: Beats,
    /// The same as `start`, unless it is a hold note.
    end: Beats,
    /// `None` until it has been hit or missed.
    grade: Option<Grade>,
}

impl Note {
    fn is_hold(&self) -> bool {
        self.end > self.start
    }

    fn is_hit(&self) -> bool {
        self.grade.is_some_and(Grade::is_hit)
    }

    /// The grade that the note earns in this tick, if it earns one.
    fn judge(&self, tick: &Tick<Lane>) -> Option<Grade> {
        if self.grade.is_none() {
            return self.judge_start(tick);
        }
        // A hold note that has been hit is still missed if it is let go too soon.
        let must_be_held =
            self.is_hit() && self.is_hold() && tick.beat() < self.end - RELEASE_GRACE;
        if must_be_held && !tick.is_held(self.lane) {
            return Some(Grade::Miss);
        }
        None
    }

    fn judge_start(&self, tick: &Tick<Lane>) -> Option<Grade> {
        // How near to the note a press must be for each grade.
        let windows = Windows::default();
        if tick.time() > windows.closes(tick.tempo(), self.start) {
            return Some(Grade::Miss);
        }
        for press in tick.presses(self.lane) {
            let grade = windows.grade(Timing::new(tick.tempo(), press.time, self.start));
            // A press that is too far off is no miss: it may be meant for another note.
            if grade.is_hit() {
                return Some(grade);
            }
        }
        None
    }
}

fn parse_chart(chart: &str) -> Vec<Note> {
    let mut notes: Vec<Note> = Vec::new();
    for (half_beats, character) in chart.replace(' ', "").chars().enumerate() {
        let beat = Beats(half_beats as f64 / 2.0);
        if let Some(digit) = character.to_digit(10) {
            notes.push(Note {
                lane: LANES[digit as usize],
                start: beat,
                end: beat,
                grade: None,
            });
        } else if character == '-'
            && let Some(note) = notes.last_mut()
        {
            note.end = beat;
        }
    }
    notes
}

/// A grade that is shown for a moment.
struct Feedback {
    grade: Grade,
    given_at: Seconds,
}

#[derive(Default)]
struct Chart {
    notes: Vec<Note>,
    /// How many notes in a row have been hit.
    combo: u32,
    feedback: Option<Feedback>,
}

impl Game for Chart {
    type Action = Lane;

    fn setup() -> Setup<Self> {
        Setup::new("Chart")
            .assets(assets!("examples/assets"))
            // Unlike `song`, `songs` only loads. The rules start the song themselves.
            .songs(&[SONG])
            .count_in()
            .bot(play_perfectly)
    }

    fn update(&mut self, tick: &mut Tick<Lane>) {
        if tick.is_first() || tick.beat() > LAST_BEAT {
            self.restart(tick);
        }
        for note in &mut self.notes {
            let Some(grade) = note.judge(tick) else {
                continue;
            };
            note.grade = Some(grade);
            self.combo = if grade.is_hit() { self.combo + 1 } else { 0 };
            self.feedback = Some(Feedback {
                grade,
                given_at: tick.time(),
            });
            tick.record_best("combo", self.combo);
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        for lane in LANES {
            draw_lane(lane, canvas, view);
        }
        for note in &self.notes {
            draw_note(note, canvas, view);
        }
        if let Some(feedback) = &self.feedback {
            draw_feedback(feedback, canvas, view);
        }
        let combo = format!("combo {}\nbest {}", self.combo, view.best("combo"));
        canvas.text(Anchor::TopLeft, combo);
        let bpm = view.tempo().bpm_at(view.beat());
        canvas.text(Anchor::TopRight, format!("{bpm} bpm"));
    }

    fn score(&self) -> f64 {
        self.combo.into()
    }
}

impl Chart {
    fn restart(&mut self, tick: &mut Tick<Lane>) {
        *self = Self {
            notes: parse_chart(CHART),
            ..Self::default()
        };
        tick.music().after(LEAD_IN).play(SONG);
    }
}

/// Draws a lane's column, which lights up while it is held, with its ring and its key's name.
fn draw_lane(lane: Lane, canvas: &mut Canvas, view: &View) {
    let column = Rect::centered(vec2(lane.x(), 0.0), vec2(124.0, 2000.0));
    let alpha = if view.is_held(lane) { 0.3 } else { 0.08 };
    canvas.rect(column).color(lane.color().alpha(alpha));
    canvas
        .ring(vec2(lane.x(), TARGET_Y), 44.0 + 4.0 * view.beat().pulse())
        .color(lane.color());
    canvas.text(vec2(lane.x(), 320.0), view.prompt(lane).unwrap_or(""));
    // On a touch screen, the whole column is the lane's button.
    view.button(column, lane);
}

fn draw_note(note: &Note, canvas: &mut Canvas, view: &View) {
    let mut head = vec2(note.lane.x(), y_of(note.start, view));
    let tail = vec2(note.lane.x(), y_of(note.end, view));
    if note.is_hit() {
        // A note that is hit goes at once. A hold note waits in the ring until its tail arrives.
        head.y = TARGET_Y;
        let is_being_held = note.is_hold() && tail.y < head.y;
        if !is_being_held {
            return;
        }
    }
    let is_missed = note.grade == Some(Grade::Miss);
    let alpha = if is_missed { 0.25 } else { 1.0 };
    let color = note.lane.color().alpha(alpha);
    canvas.line(head, tail).width(36.0).color(color.alpha(0.6));
    canvas
        .circle(head, 36.0)
        .color(color)
        .outline(4.0, Color::WHITE.alpha(alpha));
}

/// How far down the screen `beat` has fallen. Notes fall by time and not by beats, so they lie
/// closer together in the faster half of the song.
fn y_of(beat: Beats, view: &View) -> f32 {
    let seconds_past = view.since(view.tempo().time_of(beat));
    TARGET_Y + FALL_SPEED * seconds_past
}

/// Draws the grade's name, which fades out between 0.2 and 0.5 seconds after it was given.
fn draw_feedback(feedback: &Feedback, canvas: &mut Canvas, view: &View) {
    let age = view.since(feedback.given_at);
    let opacity = 1.0 - ease::progress(age, 0.2, 0.5);
    canvas
        .text(Vec2::ZERO, feedback.grade.name())
        .size(56.0 + 16.0 * opacity)
        .color(Color::WHITE.alpha(opacity));
}

/// The bot that `--autoplay` uses. It holds each note from its start until just after its end.
fn play_perfectly(game: &Chart, hands: &mut Hands<Lane>) {
    let now = hands.context().beat();
    let is_due = |note: &Note| note.start <= now && now < note.end + Beats(0.1);
    for lane in LANES {
        let mut notes = game.notes.iter();
        let is_down = notes.any(|note| note.lane == lane && is_due(note));
        hands.hold(lane, is_down);
    }
}

fn main() -> ExitCode {
    run(Chart::default())
}

#[test]
fn the_bot_hits_all_38_notes() {
    let mut sim = Sim::new(Chart::default(), 1).autoplaying();

    // Beats are those of the song only once the rules have started it.
    sim.run_to(Seconds(1.0));
    sim.run_to(Beats(33.0));

    assert_eq!(sim.game().combo, 38);
}

#[test]
fn a_hold_note_that_is_let_go_breaks_the_combo() {
    let mut sim = Sim::new(Chart::default(), 1);
    // The first tick starts the song.
    sim.step();

    // The hold note on beat 6 is hit, and let go at once.
    sim.tap(Lane(0), Beats(6.0));
    sim.run_to(Beats(6.2));

    assert_eq!(sim.best("combo"), 1.0);
    assert_eq!(sim.game().combo, 0);
}
