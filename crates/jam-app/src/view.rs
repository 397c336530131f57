//! What drawing can see.

use crate::input::Source;
use crate::shell::Shell;
use jam_clock::{Beats, Seconds, TempoMap};
use jam_draw::Rect;
use jam_mixer::Spectrum;
use jam_mixer::jam_chart::Note;
use jam_sim::{Action, Context, Data, Device, LibrarySong, MusicStatus, SaveData, Tuning};
use std::ops::Range;
use std::sync::Arc;

/// What drawing can read besides the game: the time and beat being shown, the player's settings
/// and bests, and the names of their controls.
pub struct View<'a> {
    pub(crate) context: &'a Context,
    pub(crate) shell: &'a Shell,
    pub(crate) time: Seconds,
    pub(crate) dt: f32,
}

impl View<'_> {
    /// The game time being shown. It moves smoothly, and can lie a little before or after the
    /// rules' latest tick.
    pub fn time(&self) -> Seconds {
        self.time
    }

    /// The beat being shown.
    pub fn beat(&self) -> Beats {
        self.tempo().beat_at(self.time)
    }

    /// Seconds of game time since the last frame. In [`Look::observe`](crate::Look::observe) it is
    /// the length of a tick.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Seconds from `time` to the time being shown: the age of something that happened then.
    pub fn since(&self, time: Seconds) -> f32 {
        (self.time - time).to_f32()
    }

    /// Where the current song's beats fall.
    pub fn tempo(&self) -> &TempoMap {
        self.context.tempo()
    }

    /// What the music is doing at the time being shown, and what is planned: the section, the bar,
    /// the layers and the next section.
    pub fn music(&self) -> MusicStatus<'_> {
        self.context.music_at(self.time)
    }

    /// The notes of the song's `track` that sound within `beats`, in order. They follow its loops and
    /// the jumps that are planned. It takes no longer in a large chart than in a small one.
    pub fn notes(&self, track: &str, beats: Range<Beats>) -> Vec<Note> {
        if let Err(mistake) = self.context.check_track(track) {
            self.shell.meters.note_mistake(mistake);
        }
        self.context.notes(track, beats)
    }

    /// The beats from `before` seconds ago to `after` seconds ahead: a window of time for
    /// [`notes`](Self::notes).
    pub fn beats_around(&self, before: f64, after: f64) -> Range<Beats> {
        let beat_in = |seconds| self.tempo().beat_at(self.time + Seconds(seconds));
        beat_in(-before)..beat_in(after)
    }

    /// How loud one of the song's layers is in what is heard now, before any processor.
    ///
    /// A level is the RMS of about 20 ms, so loud music has 0.1 to 0.3. Nothing is measured until a
    /// view first asks, and so the first few frames get 0. The rules cannot read levels, since
    /// those depend on the audio device.
    #[doc(alias("meter", "amplitude"))]
    pub fn layer_level(&self, layer: &str) -> f32 {
        let meters = &self.shell.meters;
        meters.check_name("layer", layer, self.context.layer_names());
        meters.read().layer_level(layer, self.shell.time_shown())
    }

    /// The same for a bus: `music`, `sounds`, `master`, or one of `mix.toml`.
    pub fn bus_level(&self, bus: &str) -> f32 {
        let meters = &self.shell.meters;
        meters.check_name("bus", bus, meters.mix.buses());
        meters.read().bus_level(bus, self.shell.time_shown())
    }

    /// How loud each frequency is in what is heard now. Each call does a Fourier transform.
    pub fn spectrum(&self) -> Spectrum {
        self.shell.meters.read().spectrum(self.shell.time_shown())
    }

    /// See [`Context::library`].
    pub fn library(&self) -> Arc<[LibrarySong]> {
        self.context.library()
    }

    /// How much of a song has loaded, from 0 to 1. The rules cannot read that, since it depends on
    /// the machine.
    pub fn song_progress(&self, name: &str) -> f32 {
        match self.context.song(name) {
            Some(_) => 1.0,
            None => self.shell.song_progress.get(name).copied().unwrap_or(0.0),
        }
    }

    /// The game's tuning. See [`Context::tuning`].
    pub fn tuning<T: Tuning>(&self) -> Arc<T> {
        self.context.tuning()
    }

    /// The game's own files. See [`Data`].
    pub fn data(&self) -> Data<'_> {
        self.context.data()
    }

    /// The game's save. See [`Context::save`].
    pub fn save<T: SaveData>(&self) -> Arc<T> {
        self.context.save()
    }

    /// Whether `action` is down: for lighting up a key or a lane.
    pub fn is_held(&self, action: impl Action) -> bool {
        self.context.is_held(action)
    }

    /// What the rules can read: the pointer, options, songs and the layers that are playing.
    pub fn context(&self) -> &Context {
        self.context
    }

    /// The highest value [recorded](jam_sim::Tick::record_best) under `name` in this or any
    /// earlier launch, or 0.
    pub fn best(&self, name: &str) -> f64 {
        self.shell.saves.best(name)
    }

    /// The area that the window shows, in screen space.
    pub fn screen(&self) -> Rect {
        self.shell.ui.metrics.screen
    }

    /// Whether the player has asked for less motion. The engine then turns camera shake off by
    /// itself.
    pub fn reduced_motion(&self) -> bool {
        self.shell.saves.settings.reduced_motion
    }

    /// Whether the frames are drawn by the processor, for want of a GPU. Each pixel is then slow to
    /// fill, so a game may want to leave out its effects. It is `false` for a headless run.
    #[doc(alias("gpu", "quality", "llvmpipe"))]
    pub fn is_software_rendered(&self) -> bool {
        self.shell.is_software_rendered.get()
    }

    /// The input device that the player last used.
    pub fn device(&self) -> Device {
        self.shell.controls.device
    }

    /// The name of the key, button or gesture to show in a prompt for `action`. It is `None` if
    /// the action has none on the device in use.
    pub fn prompt(&self, action: impl Action) -> Option<&str> {
        let control = self.shell.controls.prompt(action.index())?;
        Some(self.shell.label(control))
    }

    /// The same for one of [several players](jam_sim::Tick::seat_players), on their own gamepad or
    /// part of the keyboard. It is also `None` if they have not joined.
    pub fn prompt_for(&self, player: usize, action: impl Action) -> Option<&str> {
        let control = self.shell.controls.prompt_for(player, action.index())?;
        Some(self.shell.label(control))
    }

    /// What the next player can press to join, such as "Enter or a gamepad’s A". It names the
    /// controls of `action`, though any of a player's controls will do. It is `None` if no seat is
    /// free.
    pub fn join_prompt(&self, action: impl Action) -> Option<String> {
        let controls = &self.shell.controls;
        let player = controls.seats.first_free()?;
        let label_on = |source| {
            let control = controls.prompt_on(source, player, action.index())?;
            Some(self.shell.label(control))
        };
        let parts = (0..self.shell.info.keyboard_parts.len().max(1)).map(Source::Keys);
        let free_parts = parts.filter(|&part| controls.seats.player_on(part).is_none());
        let keys: Vec<&str> = free_parts.filter_map(label_on).collect();
        let gamepad = match label_on(Source::Gamepad(0)) {
            Some(button) => format!("a gamepad’s {button}"),
            None => "a gamepad’s button".to_owned(),
        };
        Some(match keys.join(", ").as_str() {
            "" => gamepad,
            keys => format!("{keys} or {gamepad}"),
        })
    }
}

impl std::fmt::Debug for View<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("View")
            .field("time", &self.time)
            .finish_non_exhaustive()
    }
}
