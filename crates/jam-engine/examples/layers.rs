//! A song in layers, and actions of the game's own.
//!
//! The keys 1 to 4 turn the layers on and off, from the next bar. Up and down change the song's
//! speed, and its pitch stays the same.

use jam_engine::prelude::*;

/// The layers' names, as `music/pulse.toml` has them.
const LAYERS: [&str; 4] = ["drums", "bass", "pad", "lead"];

/// Speeds are multiples of the song's own.
const SPEED_STEP: f64 = 0.1;
const MIN_SPEED: f64 = 0.5;
const MAX_SPEED: f64 = 2.0;

/// What the player can do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Knob {
    /// Turns a layer on or off, by its index in `LAYERS`.
    Layer(usize),
    Faster,
    Slower,
}

impl Action for Knob {
    // Each action, its name in the menu of controls, and its default keys, buttons and gestures.
    const BINDINGS: &'static [Binding<Self>] = {
        use Control::*;
        &[
            Binding::new(Knob::Layer(0), "Drums", &[Digit1, PadWest]),
            Binding::new(Knob::Layer(1), "Bass", &[Digit2, PadSouth]),
            Binding::new(Knob::Layer(2), "Pad", &[Digit3, PadEast]),
            Binding::new(Knob::Layer(3), "Lead", &[Digit4, PadNorth]),
            Binding::new(Knob::Faster, "Faster", &[ArrowUp, PadUp, SwipeUp]),
            Binding::new(Knob::Slower, "Slower", &[ArrowDown, PadDown, SwipeDown]),
        ]
    };
}

struct Layers {
    /// Whether the player has asked for each layer. The music follows on the next bar.
    is_wanted: [bool; LAYERS.len()],
    speed: f64,
}

impl Game for Layers {
    type Action = Knob;

    fn setup() -> Setup<Self> {
        Setup::new("Layers")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
    }

    fn update(&mut self, tick: &mut Tick<Knob>) {
        for press in tick.all_presses() {
            match press.action {
                Knob::Layer(layer) => self.toggle_layer(layer, tick),
                Knob::Faster => self.change_speed(SPEED_STEP, tick),
                Knob::Slower => self.change_speed(-SPEED_STEP, tick),
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        for layer in 0..LAYERS.len() {
            self.draw_layer(layer, canvas, view);
        }
        let help = format!("Up and down: speed {:.1}", self.speed);
        canvas.text(Anchor::Bottom, help);
    }
}

impl Layers {
    fn toggle_layer(&mut self, layer: usize, tick: &mut Tick<Knob>) {
        self.is_wanted[layer] = !self.is_wanted[layer];
        tick.music().layer(LAYERS[layer], self.is_wanted[layer]);
    }

    fn change_speed(&mut self, change: f64, tick: &mut Tick<Knob>) {
        self.speed = (self.speed + change).clamp(MIN_SPEED, MAX_SPEED);
        let now = tick.beat();
        tick.music().change_speed(self.speed, now);
    }

    /// Draws a layer as a card. It has a border while it is wanted, and throbs while it plays.
    fn draw_layer(&self, layer: usize, canvas: &mut Canvas, view: &View) {
        let name = LAYERS[layer];
        let center = vec2(layer as f32 * 170.0 - 255.0, 0.0);
        let card = Rect::centered(center, vec2(150.0, 300.0));

        let is_playing = view.context().layers().any(|playing| playing == name);
        let fill_alpha = if is_playing {
            0.5 + 0.5 * view.beat().pulse()
        } else {
            0.1
        };
        let border_alpha = if self.is_wanted[layer] { 1.0 } else { 0.0 };
        canvas
            .rect(card)
            .rounded(20.0)
            .color(Color::SKY.alpha(fill_alpha))
            .outline(5.0, Color::GOLD.alpha(border_alpha));

        // The prompt is the action's key or button, on the device that the player is using.
        let action = Knob::Layer(layer);
        let prompt = view.prompt(action).unwrap_or("");
        canvas.text(center, format!("{prompt}\n{name}"));

        // A click or a touch on the card presses the action too.
        view.button(card, action);
    }
}

fn main() -> ExitCode {
    run(Layers {
        // The song starts with its drums alone.
        is_wanted: [true, false, false, false],
        speed: 1.0,
    })
}
