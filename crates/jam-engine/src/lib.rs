#![doc = include_str!("../README.md")]

// The engine's crates, for what the prelude leaves out.
pub use jam_app as app;
pub use jam_chart as chart;
pub use jam_clock as clock;
pub use jam_draw as draw;
pub use jam_mixer as mixer;
pub use jam_rhythm as rhythm;
pub use jam_sim as sim;
pub use jam_trail as trail;

// Other people's crates, at the versions that the engine uses, so that a game need not list them.
pub use {glam, hecs, libm, rand, serde};

/// What most games need: `use jam_engine::prelude::*;`.
pub mod prelude {
    pub use glam::{IVec2, Vec2, ivec2, uvec2, vec2};
    pub use jam_app::{Bot, Flag, Game, Look, Setup, Sim, Theme, View, assets, run};
    pub use jam_chart::NoteKind;
    pub use jam_clock::{Beats, Seconds, TempoMap};
    pub use jam_draw::{Anchor, Burst, Camera, Canvas, Color, Particles, Rect, ease};
    pub use jam_rhythm::{Bus, ChartJudge, Grade, Judge, NoteState, Rhythm, Timing, Windows};
    pub use jam_sim::{
        Action, Binding, Control, Daily, Data, Day, Device, Dice, FromFile, Hands, Input,
        KeyboardPart, OWN_SONG, Pad, PlayerInput, Press, Request, SaveData, Scenes, SongState,
        StateHash, StoredSave, TextEnd, TextField, Tick, Tuning, Voice,
    };
    pub use jam_trail::{Branch, Material, Trail, Width};
    pub use rand::{RngExt, SeedableRng};
    pub use std::process::ExitCode;
}

/// Makes `cargo test` run the manual's code as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/assets.md")]
#[doc = include_str!("../../../docs/charts.md")]
#[doc = include_str!("../../../docs/commands.md")]
#[doc = include_str!("../../../docs/drawing.md")]
#[doc = include_str!("../../../docs/input.md")]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/mixing.md")]
#[doc = include_str!("../../../docs/pixel-art.md")]
#[doc = include_str!("../../../docs/playing.md")]
#[doc = include_str!("../../../docs/rehearsing.md")]
#[doc = include_str!("../../../docs/replays.md")]
#[doc = include_str!("../../../docs/saves.md")]
#[doc = include_str!("../../../docs/screens.md")]
#[doc = include_str!("../../../docs/shaders.md")]
#[doc = include_str!("../../../docs/text.md")]
#[doc = include_str!("../../../docs/timing.md")]
#[doc = include_str!("../../../docs/trails.md")]
struct Manual;
