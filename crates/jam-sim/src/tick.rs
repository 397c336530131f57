//! What the rules can see and do in one step.

use crate::text_field::Typed;
use crate::{
    Action, Adjusting, AudioCue, Context, Cue, Data, Day, Dice, LogEvent, Logging, Music,
    MusicStatus, OWN_SONG, Playing, Request, SongInfo, Tuning, Voice,
};
use glam::Vec2;
use jam_clock::{Beats, Seconds, TempoMap};
use jam_names::UnknownName;
use jam_rhythm::{Marks, Playhead, Rhythm, Steps, Timing};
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
    /// The number of the player who did it. It is 0 in a game for one.
    pub player: usize,
}

impl<A> From<Press<A>> for Timing {
    fn from(press: Press<A>) -> Self {
        press.timing
    }
}

/// The inputs that entered one tick, in order.
#[derive(Debug)]
pub(crate) struct TickInputs<A> {
    pub presses: Vec<Press<A>>,
    pub releases: Vec<Press<A>>,
    /// Both together: for each, whether it is a press.
    pub in_order: Vec<(Press<A>, bool)>,
    /// Whether the player brought a song of their own.
    pub has_own_song: bool,
    /// The names of the library's songs that finished loading.
    pub arrived_songs: Vec<String>,
    /// The numbers of the players who joined.
    pub joined: Vec<usize>,
    pub typed: Vec<Typed>,
    /// Whether a file that the rules had read has changed.
    pub has_new_data: bool,
}

impl<A> Default for TickInputs<A> {
    fn default() -> Self {
        Self {
            presses: Vec::new(),
            releases: Vec::new(),
            in_order: Vec::new(),
            has_own_song: false,
            arrived_songs: Vec::new(),
            joined: Vec::new(),
            typed: Vec::new(),
            has_new_data: false,
        }
    }
}

/// One fixed step of game time. No wall clock, disk or device is in reach.
#[derive(Debug)]
pub struct Tick<'a, A> {
    pub(crate) context: &'a mut Context,
    pub(crate) inputs: &'a TickInputs<A>,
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

    /// The beat on which a sound that is played [`on_next(step)`](Playing::on_next) would start: for
    /// choosing one that suits the notes there.
    pub fn next_beat(&self, step: Beats) -> Beats {
        let moment = self.context.next_reachable(step);
        self.tempo().beat_at(moment.time)
    }

    /// The beats of a rhythm that fall in this tick: `tick.every(Beats(4.0))`. Each comes in exactly one tick.
    pub fn every(&self, rhythm: impl Into<Rhythm>) -> Steps {
        self.playhead().every(rhythm)
    }

    /// The song's markers called `name` that fall in this tick, or that do so a while ahead:
    /// `tick.markers("drop").early(Beats(4.0))`. Each comes in exactly one tick.
    pub fn markers(&mut self, name: &str) -> Marks {
        let songs = self.context.songs.values();
        let known = || {
            songs
                .clone()
                .flat_map(|song| song.plan.map().marker_names())
        };
        if !known().any(|marker| marker == name) {
            let error = UnknownName::new("marker", name, known());
            self.give(Cue::Mistake(error.to_string()));
        }
        self.playhead().markers(name)
    }

    /// The sections that begin in this tick, or a while [ahead](Marks::early). One that merely
    /// repeats does not begin again.
    pub fn sections(&self) -> Marks {
        self.playhead().sections()
    }

    /// Whether a song has played to its end in this tick. One that is stopped does not.
    pub fn song_ended(&self) -> bool {
        self.playhead().song_end().is_some()
    }

    /// All that falls in this tick, for a [`Bus`](jam_rhythm::Bus) to follow.
    pub fn playhead(&self) -> &Playhead {
        self.context.conductor.playhead()
    }

    /// What the music is doing at the end of this tick, and what is planned.
    pub fn music_status(&self) -> MusicStatus<'_> {
        self.context.music()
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

    /// The seed, if the player has chosen it with `--seed` or `?seed=`. Make every run's world from
    /// it then, so that friends who share a seed play the same one.
    pub fn given_seed(&self) -> Option<u64> {
        self.context.is_seed_given.then_some(self.context.seed)
    }

    /// The date in UTC, by the player's clock. It changes at midnight, and is recorded like any
    /// input. Its [seed](Day::seed) makes a world that is the same for everyone today.
    pub fn today(&self) -> Day {
        self.context.today
    }

    /// The rules' random number generator.
    pub fn rng(&mut self) -> &mut Dice {
        &mut self.context.rng
    }

    /// See [`Context::option`].
    pub fn option(&self, name: &str) -> f64 {
        self.context.option(name)
    }

    /// See [`Context::text_option`].
    pub fn text_option(&self, name: &str) -> &str {
        self.context.text_option(name)
    }

    /// The game's own files: `tick.data().toml::<Level>("levels/1.toml")`. The recording notes what
    /// each held, and a replay warns if it holds something else.
    pub fn data(&self) -> Data<'_> {
        Data::for_rules(&self.context.data)
    }

    /// Whether a file that the rules have read has just been saved with a change: the moment to
    /// build the level anew. It is only ever true in a debug build.
    #[doc(alias("reload", "hot_reload"))]
    pub fn has_new_data(&self) -> bool {
        self.inputs.has_new_data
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
        self.song(OWN_SONG).filter(|_| self.inputs.has_own_song)
    }

    /// Every press in this tick, in order.
    pub fn all_presses(&self) -> impl Iterator<Item = Press<A>> + use<A> {
        self.inputs.presses.clone().into_iter()
    }

    /// The presses of `action` in this tick. Even a tap that is over already is among them.
    pub fn presses(&self, action: A) -> impl Iterator<Item = Press<A>> + use<A> {
        of_action(&self.inputs.presses, action)
    }

    /// The releases of `action` in this tick.
    pub fn releases(&self, action: A) -> impl Iterator<Item = Press<A>> + use<A> {
        of_action(&self.inputs.releases, action)
    }

    /// Whether `action` was pressed in this tick.
    pub fn pressed(&self, action: A) -> bool {
        self.inputs
            .presses
            .iter()
            .any(|press| press.action == action)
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
        self.context.pointer()
    }

    /// Plays an effect, by its file's name or path: now, unless told otherwise.
    pub fn play(&mut self, name: &str) -> Playing<'_> {
        Playing::new(self.context, name, AudioCue::Play)
    }

    /// Glides every voice of an effect, such as a loop, to another volume, pan and pitch.
    pub fn adjust(&mut self, name: &str) -> Playing<'_> {
        Playing::new(self.context, name, AudioCue::Adjust)
    }

    /// Changes or stops one voice, by the handle that [`play`](Playing::voice) gave:
    /// `tick.voice(hum).volume(0.5)`. If it has ended, nothing happens.
    pub fn voice(&mut self, voice: Voice) -> Adjusting<'_> {
        Adjusting::new(self.context, voice)
    }

    /// Moves the listener, from whom the sounds that have a [place](Playing::place) are heard. It is
    /// at the origin at first.
    #[doc(alias = "listener")]
    pub fn listen_from(&mut self, place: Vec2) {
        if place != self.context.listener {
            self.context.listener = place;
            self.give(Cue::Audio(AudioCue::SetListener(place.into(), self.time())));
        }
    }

    /// Stops an effect, and drops a loop of it that was scheduled for later.
    pub fn stop(&mut self, name: &str) {
        self.give(Cue::Audio(AudioCue::Stop(name.to_owned(), self.time())));
    }

    /// Forgets the effects that were scheduled for a beat and have not started.
    pub fn cancel_scheduled(&mut self) {
        self.context.scheduled.clear();
        self.give(Cue::Audio(AudioCue::CancelScheduled));
    }

    /// Starts songs, and changes their sections, layers and speed.
    pub fn music(&mut self) -> Music<'_> {
        Music::new(self.context)
    }

    /// Offers a value as the best of its name; higher is better. The rules cannot read it back, so a replay stays pure.
    pub fn record_best(&mut self, name: &str, value: impl Into<f64>) {
        self.give(Cue::Best(name.to_owned(), value.into()));
    }

    /// Races this run against a *ghost*: the player's run with the highest `score` so far on the
    /// same `course`, such as a level's name or a world's seed. A view draws
    /// it through `View::ghost`.
    ///
    /// Call it as a run begins and whenever the score changes, or simply in every tick of the run.
    /// The rules cannot see the ghost, so a replay stays pure.
    #[doc(alias("ghost", "time_trial"))]
    pub fn race(&mut self, course: &str, score: impl Into<f64>) {
        let score = score.into();
        let is_same = |known: &(String, f64)| known.0 == course && known.1 == score;
        if !self.context.race.as_ref().is_some_and(is_same) {
            self.context.race = Some((course.to_owned(), score));
            self.give(Cue::Race(course.to_owned(), score));
        }
    }

    /// Marks the start of a run, and so of its recording. Between runs the engine gives no count-in.
    pub fn begin_run(&mut self) {
        self.context.race = None;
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
            cues: &mut self.context.cues,
        }
    }

    /// Asks the engine for one of its screens or services.
    pub fn request(&mut self, request: Request) {
        self.give(Cue::Request(request));
    }

    fn give(&mut self, cue: Cue) {
        self.context.cues.push(cue);
    }
}

/// Copies out those of one action, so that the loop over them is free to use the tick.
pub(crate) fn of_action<A: Action>(all: &[Press<A>], action: A) -> std::vec::IntoIter<Press<A>> {
    let mut wanted = all.to_vec();
    wanted.retain(|press| press.action == action);
    wanted.into_iter()
}
