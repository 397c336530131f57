//! The song's drum track is the level. Each snare drum is a rock to jump over, and each bass drum
//! shakes the ground.
//!
//! After every six rocks that are cleared, the song goes to its chorus or back, and the rocks follow.

use jam_engine::prelude::*;

/// Keys of General MIDI.
const BASS_DRUM: u8 = 36;
const SNARE_DRUM: u8 = 38;
/// A rock appears this long before it reaches the runner.
const WARNING: Beats = Beats(4.0);
const JUMP_LENGTH: Beats = Beats(0.9);
const UNITS_PER_BEAT: f32 = 260.0;
const RUNNER: Vec2 = vec2(-300.0, 120.0);

#[derive(Default)]
struct Runner {
    /// The beat on which each coming rock reaches the runner.
    rocks: Vec<Beats>,
    jumped_at: Option<Beats>,
    shaken_at: Seconds,
    /// How many rocks in a row have been cleared.
    streak: u32,
}

impl Game for Runner {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Drums")
            .assets(assets!("examples/assets"))
            .song("music/journey.toml")
            .bot(jump_in_time)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let coming = tick.notes("drums").lane(SNARE_DRUM).early(WARNING);
        // A branch in the song takes away the notes that it skips.
        for note in coming.clone().cancelled() {
            self.rocks.retain(|&beat| beat != note.beat);
        }
        self.rocks.extend(coming.map(|note| note.beat));
        if tick.notes("drums").lane(BASS_DRUM).next().is_some() {
            self.shaken_at = tick.time();
        }

        let now = tick.beat();
        if tick.pressed(Pad::A) {
            self.jumped_at = Some(now);
        }
        let is_clear = self.height(now) > 0.0;
        for _ in self.rocks.extract_if(.., |beat| *beat <= now) {
            self.streak = if is_clear { self.streak + 1 } else { 0 };
            if !is_clear {
                tick.play("hit");
            }
        }
        let is_chorus = (self.streak / 6) % 2 == 1;
        if now > Beats(8.0) {
            tick.music()
                .go_to(if is_chorus { "chorus" } else { "verse" });
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let shake = 10.0 * (1.0 - ease::progress(view.since(self.shaken_at), 0.0, 0.2));
        let ground = RUNNER.y + 30.0 + shake;
        let earth = Rect::new(vec2(-2000.0, ground), vec2(2000.0, 2000.0));
        canvas.rect(earth).color(Color::SKY.alpha(0.25));
        for &beat in &self.rocks {
            let x = RUNNER.x + UNITS_PER_BEAT * (beat - view.beat()).0 as f32;
            canvas.sprite("rock", vec2(x, ground - 26.0));
        }
        let runner = RUNNER - vec2(0.0, 150.0 * self.height(view.beat()) - shake);
        canvas.circle(runner, 30.0).color(Color::GOLD);

        canvas.text(vec2(0.0, -220.0), self.streak).size(90.0);
        let prompt = view.prompt(Pad::A).unwrap_or("Press");
        view.ui(canvas)
            .hint(vec2(0.0, 300.0), format!("{prompt} to jump"));
    }

    fn score(&self) -> f64 {
        self.streak.into()
    }
}

impl Runner {
    /// From 0 on the ground to 1 at the top of a jump.
    fn height(&self, beat: Beats) -> f32 {
        let share = self
            .jumped_at
            .map_or(1.0, |start| (beat - start).0 / JUMP_LENGTH.0);
        (4.0 * share * (1.0 - share)).max(0.0) as f32
    }
}

fn jump_in_time(game: &Runner, hands: &mut Hands<Pad>) {
    let now = hands.context().beat();
    let is_near = game
        .rocks
        .iter()
        .any(|&beat| beat - now < JUMP_LENGTH / 4.0);
    if is_near && game.height(now + JUMP_LENGTH / 3.0) == 0.0 {
        hands.tap(Pad::A);
    }
}

fn main() -> ExitCode {
    run(Runner::default())
}

#[test]
fn the_rocks_are_always_the_snare_drums_of_the_coming_beats_while_the_song_branches() {
    let mut sim = Sim::new(Runner::default(), 1).autoplaying();
    let mut sections = std::collections::BTreeSet::new();

    while sim.time() < Seconds(40.0) {
        let planned = sim.context().tempo().clone();
        sim.step();
        let now = sim.context().beat();
        let notes = sim.context().notes("drums", now..now + WARNING * 2.0);
        let snares = notes.iter().filter(|note| note.lane == SNARE_DRUM);
        let due = snares
            .map(|note| note.beat)
            .filter(|&beat| beat > now && beat - WARNING <= now);
        // A jump that has just been asked for shows in the next tick's events.
        if planned == *sim.context().tempo() {
            let mut rocks = sim.game().rocks.clone();
            rocks.sort_by(|a, b| a.0.total_cmp(&b.0));
            assert_eq!(rocks, Vec::from_iter(due), "at beat {}", now.0);
        }
        sections.extend(sim.context().music().section().map(str::to_owned));
    }

    assert_eq!(
        Vec::from_iter(sections),
        ["chorus", "fill", "intro", "verse"]
    );
}
