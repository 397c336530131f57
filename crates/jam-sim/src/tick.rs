//! What the rules can see and do in one step.

use crate::{
    Action, AudioCue, Context, Cue, Dice, LogEvent, Logging, Music, OWN_SONG, Pad, Playing,
    Request, SongInfo, Tuning,
};
use glam::{Vec2, vec2};
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::Play;
use jam_rhythm::{Rhythm, Steps, Timing};
use std::sync::Arc;

/// The moment at which an action began or ended. A [`Judge`](jam_rhythm::Judge) grades it as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Press<A> {
    /// Which action.
    pub action: A,
    /// When it really happened, which may be before this tick.
    pub time: Seconds,
    /// Where that lies relative to the nearest beat.
    pub timing: Timing,
}

impl<A> From<Press<A>> for Timing {
    fn from(press: Press<A>) -> Self {
        press.timing
    }
}

/// One fixed step of game time. No wall clock, disk or device is in reach.
#[derive(Debug)]
pub struct Tick<'a, A> {
    pub(crate) context: &'a mut Context,
    /// This tick's presses and releases, in order; true for a press.
    pub(crate) edges: &'a [(Press<A>, bool)],
    /// The beats after the first and up to the second fall in this tick.
    pub(crate) beats: [Beats; 2],
    pub(crate) got_own_song: bool,
}

impl<A: Action> Tick<'_, A> {
    /// The game time at the end of this tick.
    pub fn time(&self) -> Seconds {
        self.context.time()
    }

    /// The tick's length in seconds.
    pub fn dt(&self) -> f32 {
        1.0 / crate::TICKS_PER_SECOND as f32
    }

    /// The beat at the end of this tick. With no song, beats run at 120 bpm from time 0.
    pub fn beat(&self) -> Beats {
        self.context.beat()
    }

    /// Where the current song's beats fall.
    pub fn tempo(&self) -> &TempoMap {
        self.context.tempo()
    }

    /// The beats of a rhythm that fall in this tick: `tick.every(Beats(4.0))`. Each comes in exactly one tick.
    pub fn every(&self, rhythm: impl Into<Rhythm>) -> Steps {
        rhythm.into().between(self.beats[0], self.beats[1])
    }

    /// Whether this is the very first tick.
    pub fn is_first(&self) -> bool {
        self.context.ticks == 1
    }

    /// Whether a run should start with no title, as `--play` and `--autoplay` ask.
    pub fn skips_title(&self) -> bool {
        self.context.skips_title
    }

    /// The seed that the game was launched with.
    pub fn seed(&self) -> u64 {
        self.context.seed
    }

    /// The rules' dice.
    pub fn rng(&mut self) -> &mut Dice {
        &mut self.context.dice
    }

    /// See [`Context::option`].
    pub fn option(&self, name: &str) -> f64 {
        self.context.option(name)
    }

    /// See [`Context::tuning`].
    pub fn tuning<T: Tuning>(&self) -> Arc<T> {
        self.context.tuning()
    }

    /// A song by its manifest's path, or by [`OWN_SONG`].
    pub fn song(&self, name: &str) -> Option<&SongInfo> {
        self.context.song(name)
    }

    /// The song that the player has brought in this very tick, if they have.
    pub fn new_own_song(&self) -> Option<&SongInfo> {
        self.song(OWN_SONG).filter(|_| self.got_own_song)
    }

    /// Every press in this tick, in order.
    pub fn all_presses(&self) -> impl Iterator<Item = Press<A>> + use<A> {
        self.select(|_, is_press| is_press)
    }

    /// The presses of `action` in this tick. Even a tap that is over already is among them.
    pub fn presses(&self, action: A) -> impl Iterator<Item = Press<A>> + use<A> {
        self.select(|other, is_press| is_press && other == action)
    }

    /// The releases of `action` in this tick.
    pub fn releases(&self, action: A) -> impl Iterator<Item = Press<A>> + use<A> {
        self.select(|other, is_press| !is_press && other == action)
    }

    /// Whether `action` was pressed in this tick.
    pub fn pressed(&self, action: A) -> bool {
        self.edges
            .iter()
            .any(|&(press, is_press)| is_press && press.action == action)
    }

    /// Whether `action` is down at the end of this tick, or was tapped within it.
    pub fn is_held(&self, action: A) -> bool {
        self.context.is_held(action) || self.pressed(action)
    }

    /// -1 while `negative` is held, 1 while `positive` is, and 0 for both or neither.
    pub fn axis(&self, negative: A, positive: A) -> f32 {
        f32::from(self.is_held(positive)) - f32::from(self.is_held(negative))
    }

    /// Where the mouse or the latest finger is, in screen space.
    pub fn pointer(&self) -> Vec2 {
        self.context.pointer
    }

    /// Plays an effect, by its file's name without the ending: now, unless told otherwise.
    pub fn play(&mut self, name: &str) -> Playing<'_> {
        Playing {
            name: name.to_owned(),
            play: Play::after(self.time()),
            cue: AudioCue::Play,
            context: self.context,
        }
    }

    /// Glides an effect that is sounding, such as a loop, to another volume, pan and pitch.
    pub fn adjust(&mut self, name: &str) -> Playing<'_> {
        Playing {
            name: name.to_owned(),
            play: Play::after(self.time()),
            cue: AudioCue::Adjust,
            context: self.context,
        }
    }

    /// Stops an effect.
    pub fn stop(&mut self, name: &str) {
        self.give(Cue::Audio(AudioCue::Stop(name.to_owned(), self.time())));
    }

    /// Forgets the effects that were scheduled for a beat and have not started.
    pub fn cancel_scheduled(&mut self) {
        self.give(Cue::Audio(AudioCue::CancelScheduled));
    }

    /// Starts songs, and changes their layers and speed.
    pub fn music(&mut self) -> Music<'_> {
        Music::new(self.context)
    }

    /// Offers a value as the best of its name; higher is better. The rules cannot read it back, so a replay stays pure.
    pub fn record_best(&mut self, name: &str, value: impl Into<f64>) {
        self.give(Cue::Best(name.to_owned(), value.into()));
    }

    /// Marks the start of a run, from which its recording is shown. Between runs the engine gives no count-in.
    pub fn begin_run(&mut self) {
        self.give(Cue::RunBegan);
    }

    /// Marks the end of a run, which saves its recording.
    pub fn end_run(&mut self) {
        self.give(Cue::RunEnded);
    }

    /// Writes an event to the `--log` file: `tick.log("row").field("row", 3);`.
    pub fn log(&mut self, event: &'static str) -> Logging<'_> {
        Logging {
            event: Some(LogEvent::new(self.time(), event)),
            context: self.context,
        }
    }

    /// Asks the engine for one of its screens or services.
    pub fn request(&mut self, request: Request) {
        self.give(Cue::Request(request));
    }

    fn give(&mut self, cue: Cue) {
        self.context.cues.push(cue);
    }

    fn select(&self, wanted: impl Fn(A, bool) -> bool) -> std::vec::IntoIter<Press<A>> {
        let edges = self
            .edges
            .iter()
            .filter(|(press, is_press)| wanted(press.action, *is_press));
        edges
            .map(|&(press, _)| press)
            .collect::<Vec<_>>()
            .into_iter()
    }
}

impl Tick<'_, Pad> {
    /// The direction being held, within a radius of 1: the analogue stick if it is pushed, else the four directions.
    pub fn stick(&self) -> Vec2 {
        let keys = vec2(
            self.axis(Pad::Left, Pad::Right),
            self.axis(Pad::Up, Pad::Down),
        );
        if self.context.stick == Vec2::ZERO {
            keys.normalize_or_zero()
        } else {
            self.context.stick
        }
    }
}
