//! Making things happen on the beat, and playing a sound at exactly the right moment.
//!
//! Each row shows a `Rhythm`. A dot appears on each of its steps, and drifts to the right.

use jam_engine::prelude::*;

/// How long a dot is kept.
const DOT_LIFE: Beats = Beats(6.0);
/// How far a dot drifts in one beat.
const DOT_SPEED: f32 = 160.0;

/// The rhythm that is heard as well as seen. Each character is half a beat, and `x` is a step.
fn drum_pattern() -> Rhythm {
    Rhythm::pattern("x..x..x.", Beats(0.5))
}

struct Row {
    label: &'static str,
    rhythm: Rhythm,
    color: Color,
    /// The beat on which each dot appeared.
    dots: Vec<Beats>,
}

impl Row {
    fn new(label: &'static str, rhythm: Rhythm, color: Color) -> Self {
        Self {
            label,
            rhythm,
            color,
            dots: Vec::new(),
        }
    }

    fn update(&mut self, tick: &Tick<Pad>) {
        // `every` gives the steps that fall in this tick. In most ticks there is none.
        for step in tick.every(self.rhythm) {
            self.dots.push(step.beat);
        }
        self.dots.retain(|&beat| tick.beat() < beat + DOT_LIFE);
    }

    /// Draws the label to the left of `start`, and the dots to the right.
    fn draw(&self, start: Vec2, canvas: &mut Canvas, view: &View) {
        canvas
            .text(start - vec2(70.0, 0.0), self.label)
            .size(44.0)
            .align(Anchor::Right);
        for &beat in &self.dots {
            // In beats. A frame can show a time a little before the latest tick.
            let age = (view.beat() - beat).to_f32().max(0.0);
            // A new dot is large, and shrinks quickly.
            let radius = 18.0 + 24.0 / (1.0 + 12.0 * age);
            canvas
                .circle(start + vec2(DOT_SPEED * age, 0.0), radius)
                .color(self.color);
        }
    }
}

struct Rhythms {
    rows: Vec<Row>,
}

impl Rhythms {
    fn new() -> Self {
        let every_beat = Rhythm::every(Beats(1.0));
        let rows = vec![
            Row::new("every beat", every_beat, Color::GOLD),
            Row::new("off-beats", every_beat.shifted(Beats(0.5)), Color::ROSE),
            Row::new("triplets", Rhythm::every(Beats(1.0 / 3.0)), Color::MINT),
            Row::new("x..x..x.", drum_pattern(), Color::SKY),
        ];
        Self { rows }
    }
}

impl Game for Rhythms {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Rhythms")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        for row in &mut self.rows {
            row.update(tick);
        }

        // Audio is mixed a little before it is heard, so a sound that is asked for on its beat
        // comes late. Get each step early, and schedule the sound for the step's own beat.
        for step in tick.every(drum_pattern().early(Beats(1.0))) {
            tick.play("hit").at(step.beat);
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        for (index, row) in self.rows.iter().enumerate() {
            let start = vec2(-260.0, index as f32 * 140.0 - 210.0);
            row.draw(start, canvas, view);
        }
    }
}

fn main() -> ExitCode {
    run(Rhythms::new())
}
