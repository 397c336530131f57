//! A layered song. Actions of the game's own switch the layers on the bar, and change the speed in tune.
use jam_engine::prelude::*;

const LAYERS: [&str; 4] = ["drums", "bass", "pad", "lead"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Knob {
    Layer(usize),
    Faster,
    Slower,
}

impl Action for Knob {
    const BINDINGS: &'static [Binding<Self>] = &[
        Binding::new(
            Knob::Layer(0),
            "Drums",
            &[Control::Digit1, Control::PadWest],
        ),
        Binding::new(
            Knob::Layer(1),
            "Bass",
            &[Control::Digit2, Control::PadSouth],
        ),
        Binding::new(Knob::Layer(2), "Pad", &[Control::Digit3, Control::PadEast]),
        Binding::new(
            Knob::Layer(3),
            "Lead",
            &[Control::Digit4, Control::PadNorth],
        ),
        Binding::new(
            Knob::Faster,
            "Faster",
            &[Control::ArrowUp, Control::PadUp, Control::SwipeUp],
        ),
        Binding::new(
            Knob::Slower,
            "Slower",
            &[Control::ArrowDown, Control::PadDown, Control::SwipeDown],
        ),
    ];
}

struct Layers {
    wanted: [bool; 4],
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
            if let Knob::Layer(layer) = press.action {
                self.wanted[layer] ^= true;
                tick.music().layer(LAYERS[layer], self.wanted[layer]);
            } else {
                self.speed = (self.speed
                    + if press.action == Knob::Faster {
                        0.1
                    } else {
                        -0.1
                    })
                .clamp(0.5, 2.0);
                let now = tick.beat();
                tick.music().change_speed(self.speed, now);
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        for (layer, name) in LAYERS.into_iter().enumerate() {
            let (area, action) = (
                Rect::centered(vec2(layer as f32 * 170.0 - 255.0, 0.0), vec2(150.0, 300.0)),
                Knob::Layer(layer),
            );
            let sounds = view.context().layers().any(|sounding| sounding == name);
            let fill = Color::SKY.alpha(if sounds {
                0.5 + 0.5 * view.beat().pulse()
            } else {
                0.1
            });
            canvas
                .rect(area)
                .rounded(20.0)
                .color(fill)
                .outline(5.0, Color::GOLD.alpha(self.wanted[layer].into()));
            canvas.text(
                area.center(),
                format_args!("{}\n{name}", view.prompt(action).unwrap_or("")),
            );
            view.button(area, action);
        }
        canvas.text(
            Anchor::Bottom,
            format_args!("Up and down: speed {:.1}", self.speed),
        );
    }
}

fn main() -> ExitCode {
    run(Layers {
        wanted: [true, false, false, false],
        speed: 1.0,
    })
}
