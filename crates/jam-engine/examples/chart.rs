//! A four-lane note chart, with hold notes and a change of tempo. Play it with D, F, J and K.
use jam_engine::prelude::*;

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

/// A sign for each half beat: a lane, `-` to go on holding, or `.` for a rest.
const CHART: &str = "0.1.2.12 3.1.0--- 0.1.3.23 3.1.0123 0.1.3.13 2.1.0.12 1.2.3212 3.1.2---";
const SONG: &str = "music/chart.toml";
const COLORS: [Color; 4] = [Color::ROSE, Color::GOLD, Color::MINT, Color::SKY];

struct Note {
    lane: Lane,
    beat: Beats,
    end: Beats,
    grade: Option<Grade>,
}

#[derive(Default)]
struct Chart {
    notes: Vec<Note>,
    combo: u32,
    last: Option<(Grade, Seconds)>,
}

impl Chart {
    fn start(&mut self, tick: &mut Tick<Lane>) {
        *self = Self::default();
        for (step, sign) in CHART.replace(' ', "").chars().enumerate() {
            let beat = Beats(step as f64 / 2.0);
            match (sign.to_digit(4), self.notes.last_mut()) {
                (Some(lane), _) => self.notes.push(Note {
                    lane: Lane(lane as usize),
                    beat,
                    end: beat,
                    grade: None,
                }),
                (None, Some(note)) if sign == '-' => note.end = beat,
                _ => {}
            }
        }
        tick.music().after(Seconds(2.0)).play(SONG);
    }

    fn mark(&mut self, note: usize, grade: Grade, tick: &mut Tick<Lane>) {
        self.notes[note].grade = Some(grade);
        self.combo = if grade.is_hit() { self.combo + 1 } else { 0 };
        self.last = Some((grade, tick.time()));
        tick.record_best("combo", self.combo);
    }
}

impl Game for Chart {
    type Action = Lane;

    fn setup() -> Setup<Self> {
        Setup::new("Chart")
            .assets(assets!("examples/assets"))
            .songs(&[SONG])
            .count_in()
            .bot(play_well)
    }

    fn update(&mut self, tick: &mut Tick<Lane>) {
        if tick.is_first() || tick.beat() > Beats(36.0) {
            self.start(tick);
        }
        let windows = Windows::default();
        for index in 0..self.notes.len() {
            let Note {
                lane,
                beat,
                end,
                grade,
            } = self.notes[index];
            let graded =
                |press: Press<Lane>| windows.grade(Timing::new(tick.tempo(), press.time, beat));
            let outcome = match grade {
                None if tick.time() > windows.closes(tick.tempo(), beat) => Some(Grade::Miss),
                None => tick.presses(lane).map(graded).find(|grade| grade.is_hit()),
                Some(grade) if grade.is_hit() && end > beat && tick.beat() < end - Beats(0.25) => {
                    (!tick.is_held(lane)).then_some(Grade::Miss)
                }
                Some(_) => None,
            };
            outcome
                .into_iter()
                .for_each(|grade| self.mark(index, grade, tick));
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        // Notes fall at a steady speed, so the faster half of the song lies closer together.
        let y = |beat| 240.0 + 420.0 * view.since(view.tempo().time_of(beat));
        let x = |Lane(lane)| lane as f32 * 130.0 - 195.0;
        for lane in (0..4).map(Lane) {
            let (area, color) = (
                Rect::centered(vec2(x(lane), 0.0), vec2(124.0, 2000.0)),
                COLORS[lane.0],
            );
            canvas
                .rect(area)
                .color(color.alpha(if view.is_held(lane) { 0.3 } else { 0.08 }));
            canvas
                .ring(vec2(x(lane), 240.0), 44.0 + 4.0 * view.beat().pulse())
                .color(color);
            canvas.text(vec2(x(lane), 320.0), view.prompt(lane).unwrap_or(""));
            view.button(area, lane);
        }
        for note in &self.notes {
            let is_hit = note.grade.is_some_and(Grade::is_hit);
            let color = COLORS[note.lane.0].alpha(if note.grade == Some(Grade::Miss) {
                0.25
            } else {
                1.0
            });
            let [head, tail] = [if is_hit { 240.0 } else { y(note.beat) }, y(note.end)]
                .map(|y| vec2(x(note.lane), y));
            if !is_hit || note.end > note.beat && tail.y < head.y {
                canvas.line(head, tail).width(36.0).color(color.alpha(0.6));
                canvas
                    .circle(head, 36.0)
                    .color(color)
                    .outline(4.0, Color::WHITE.alpha(color.a));
            }
        }
        if let Some((grade, time)) = self.last {
            let fade = 1.0 - ease::progress(view.since(time), 0.2, 0.5);
            canvas
                .text(Vec2::ZERO, grade.name())
                .size(56.0 + 16.0 * fade)
                .color(Color::WHITE.alpha(fade));
        }
        canvas.text(
            Anchor::TopLeft,
            format_args!("combo {}\nbest {}", self.combo, view.best("combo")),
        );
        canvas.text(
            Anchor::TopRight,
            format_args!("{} bpm", view.tempo().bpm_at(view.beat())),
        );
    }

    fn score(&self) -> f64 {
        self.combo.into()
    }
}

fn play_well(game: &Chart, hands: &mut Hands<Lane>) {
    let now = hands.context().beat();
    for lane in (0..4).map(Lane) {
        hands.hold(
            lane,
            game.notes
                .iter()
                .any(|n| n.lane == lane && n.beat <= now && now < n.end + Beats(0.1)),
        );
    }
}

fn main() -> ExitCode {
    run(Chart::default())
}

#[test]
fn a_hold_note_that_is_let_go_breaks_the_combo() {
    let mut sim = Sim::new(Chart::default(), 1).autoplaying();
    assert_eq!(
        sim.run_to(Seconds(1.0)).run_to(Beats(33.0)).game().combo,
        38
    );
    let mut sim = Sim::new(Chart::default(), 1);
    sim.step().tap(Lane(0), Beats(6.0));
    assert_eq!(
        (sim.run_to(Beats(6.2)).best("combo"), sim.game().combo),
        (1.0, 0)
    );
}
