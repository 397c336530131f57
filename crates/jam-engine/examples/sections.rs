//! A song that branches.
//!
//! The keys 1 to 3 ask for a section. `music/journey.toml` says how the song gets there: into the
//! chorus through a drum fill in 7/8, and out of it only at its end. The game knows at once on which
//! beat that will be, and counts down to it.

use jam_engine::prelude::*;

const SONG: &str = "music/journey.toml";
/// The sections that the player can ask for.
const SECTIONS: [&str; 3] = ["verse", "chorus", "outro"];
/// How long before the chorus's cymbal crash a ring starts to close in.
const WARNING: Beats = Beats(4.0);
/// The middle of the ring, and of the bar's beats.
const STAGE: Vec2 = vec2(0.0, -60.0);

/// The player asks for a section, by its index in `SECTIONS`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Ask(usize);

impl Action for Ask {
    const BINDINGS: &'static [Binding<Self>] = {
        use Control::*;
        &[
            Binding::new(Ask(0), "Verse", &[Digit1, PadWest]),
            Binding::new(Ask(1), "Chorus", &[Digit2, PadSouth]),
            Binding::new(Ask(2), "Outro", &[Digit3, PadEast]),
        ]
    };
}

#[derive(Default)]
struct Sections {
    /// The beat of the coming crash, or of the last one.
    crash: Option<Beats>,
}

impl Game for Sections {
    type Action = Ask;

    fn setup() -> Setup<Self> {
        Setup::new("Sections")
            .assets(assets!("examples/assets"))
            .song(SONG)
    }

    fn update(&mut self, tick: &mut Tick<Ask>) {
        for press in tick.all_presses() {
            let Ask(index) = press.action;
            tick.music().go_to(SECTIONS[index]);
        }

        // A marker that was announced may never come, if the song leaves its section first.
        let crashes = tick.markers("crash").early(WARNING);
        for _ in crashes.clone().cancelled() {
            self.crash = None;
        }
        for crash in crashes {
            self.crash = Some(crash.beat);
        }

        if tick.song_ended() {
            self.crash = None;
            tick.music().after(Seconds(3.0)).play(SONG);
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let music = view.music();
        let title = music.section().unwrap_or("The end");
        canvas.text(STAGE - vec2(0.0, 170.0), title).size(72.0);
        if let Some(next) = music.next_section() {
            let beats_left = (next.beat - view.beat()).0.ceil();
            let countdown = format!("{} in {beats_left}", next.name);
            let place = STAGE + vec2(0.0, 130.0);
            canvas.text(place, countdown).color(Color::GOLD);
        }

        self.draw_crash(canvas, view);
        draw_bar(canvas, view);
        for index in 0..SECTIONS.len() {
            draw_card(index, canvas, view);
        }
    }
}

impl Sections {
    /// Draws a ring that closes in until the crash, and a flash on it.
    fn draw_crash(&self, canvas: &mut Canvas, view: &View) {
        let Some(crash) = self.crash else {
            return;
        };
        let beats_left = (crash - view.beat()).0 as f32;
        let radius = 60.0 + 90.0 * beats_left.max(0.0);
        let flash = if beats_left < 0.0 {
            1.0 + beats_left
        } else {
            0.1
        };
        canvas
            .circle(STAGE, radius)
            .color(Color::ROSE.alpha(flash.max(0.0)));
    }
}

/// Draws a dot for each note of the bar, such as seven in 7/8, and lights the one that is heard.
fn draw_bar(canvas: &mut Canvas, view: &View) {
    let music = view.music();
    let metre = music.metre();
    let notes = metre.numerator();
    let heard = (music.beat_in_bar().0 / metre.bar().0 * f64::from(notes)) as u32;
    for note in 0..notes {
        let from_middle = note as f32 - (notes - 1) as f32 / 2.0;
        let alpha = if note == heard { 1.0 } else { 0.2 };
        canvas
            .circle(STAGE + vec2(70.0 * from_middle, 0.0), 24.0)
            .color(Color::MINT.alpha(alpha));
    }
    let caption = format!("bar {} in {metre}", music.bar());
    canvas.text(STAGE + vec2(0.0, 70.0), caption).size(24.0);
}

/// Draws a section as a button, which is filled while it plays.
fn draw_card(index: usize, canvas: &mut Canvas, view: &View) {
    let name = SECTIONS[index];
    let center = vec2(index as f32 * 230.0 - 230.0, 220.0);
    let card = Rect::centered(center, vec2(210.0, 120.0));
    let is_playing = view.music().section() == Some(name);
    let alpha = if is_playing { 0.6 } else { 0.15 };
    canvas
        .rect(card)
        .rounded(20.0)
        .color(Color::SKY.alpha(alpha));

    let prompt = view.prompt(Ask(index)).unwrap_or("");
    canvas.text(center, format!("{prompt} {name}"));
    view.button(card, Ask(index));
}

fn main() -> ExitCode {
    run(Sections::default())
}
