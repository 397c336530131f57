//! Cutting time into ticks.

use crate::conductor::Conductor;
use crate::input::Change;
use crate::recording::Entry;
use crate::tuning::Parsed;
use crate::{
    Action, Cue, Dice, Hands, Input, Music, OWN_SONG, Press, Recorder, Recording, SongInfo, Start,
    StateHash, Tick,
};
use crate::{Tuning, TuningError, TuningFile};
use glam::Vec2;
use jam_clock::{Beats, Seconds, TempoMap};
use jam_names::UnknownName;
use jam_rhythm::Timing;
use rand::{Rng, SeedableRng};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// How often the rules are run.
pub const TICKS_PER_SECOND: u32 = 120;
/// How far the mixer usually runs ahead of the ear. The rules may not know the real figure.
const MIXER_LEAD: Seconds = Seconds(0.04);

/// What the rules can read of the world around them, as of the latest tick.
#[derive(Debug)]
pub struct Context {
    pub(crate) ticks: u64,
    pub(crate) seed: u64,
    pub(crate) skips_title: bool,
    pub(crate) dice: Dice,
    pub(crate) conductor: Conductor,
    pub(crate) songs: BTreeMap<String, SongInfo>,
    pub(crate) held: Vec<bool>,
    pub(crate) stick: Vec2,
    pub(crate) pointer: Vec2,
    pub(crate) cues: Vec<Cue>,
    options: BTreeMap<String, f64>,
    tuning: Option<(TuningFile, Parsed)>,
}

fn end_of(ticks: u64) -> Seconds {
    Seconds(ticks as f64 / f64::from(TICKS_PER_SECOND))
}

impl Context {
    /// The game time.
    pub fn time(&self) -> Seconds {
        end_of(self.ticks)
    }

    /// The beat.
    pub fn beat(&self) -> Beats {
        self.tempo().beat_at(self.time())
    }

    /// Where the current song's beats fall.
    pub fn tempo(&self) -> &TempoMap {
        &self.conductor.map
    }

    /// Whether `action` is down.
    pub fn is_held(&self, action: impl Action) -> bool {
        self.held[action.index()]
    }

    /// Where the mouse or the latest finger is, in screen space.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// The name of the song that is playing.
    pub fn playing(&self) -> Option<&str> {
        self.conductor.song()
    }

    /// The layers that sound, or have begun to fade in.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.conductor.layers()
    }

    /// A song by its name.
    pub fn song(&self, name: &str) -> Option<&SongInfo> {
        self.songs.get(name)
    }

    /// One of the game's own flags or options. A switch is 0 or 1, and a choice is its index.
    ///
    /// # Panics
    /// If the game has declared none of that name.
    pub fn option(&self, name: &str) -> f64 {
        let unknown = || UnknownName::new("option", name, self.options.keys().map(String::as_str));
        *self
            .options
            .get(name)
            .unwrap_or_else(|| panic!("{}", unknown()))
    }

    /// The game's tuning.
    ///
    /// # Panics
    /// If the game has declared no tuning file of this type.
    pub fn tuning<T: Tuning>(&self) -> Arc<T> {
        let tuning = self
            .tuning
            .as_ref()
            .and_then(|(_, parsed)| parsed.clone().downcast().ok());
        tuning.unwrap_or_else(|| {
            panic!(
                "no tuning file was declared for {}",
                std::any::type_name::<T>()
            )
        })
    }

    /// The next multiple of `step` that the mixer has not yet passed.
    pub(crate) fn reachable(&self, step: Beats) -> Beats {
        let earliest = self.tempo().beat_at(self.time() + MIXER_LEAD);
        if step > Beats(0.0) {
            earliest.next_multiple_of(step)
        } else {
            earliest
        }
    }
}

/// Runs a game's rules, a tick at a time, and records what they see.
#[derive(Debug)]
pub struct Runner<A> {
    context: Context,
    /// In order of the tick that each enters.
    queue: VecDeque<Entry>,
    edges: Vec<(Press<A>, bool)>,
    recorder: Recorder,
    tuning_text: String,
}

impl<A: Action> Runner<A> {
    /// A runner at time 0.
    pub fn new(start: Start) -> Self {
        let recorder = Recorder::new(Recording::new::<A>(start.clone()));
        let Start {
            seed,
            skips_title,
            options,
            tuning,
            songs,
            first_song,
        } = start;
        let mut context = Context {
            ticks: 0,
            seed,
            skips_title,
            dice: Dice::seed_from_u64(seed),
            conductor: Conductor::new(seed),
            songs,
            held: vec![false; A::BINDINGS.len()],
            stick: Vec2::ZERO,
            pointer: Vec2::ZERO,
            cues: Vec::new(),
            options,
            tuning: None,
        };
        first_song.inspect(|name| Music::new(&mut context).play(name));
        Self {
            context,
            queue: VecDeque::new(),
            edges: Vec::new(),
            recorder,
            tuning_text: tuning,
        }
    }

    /// Reads the start's tuning as `file` says.
    pub fn with_tuning(mut self, file: TuningFile) -> Result<Self, TuningError> {
        let parsed = file.parse(&self.tuning_text)?;
        self.context.tuning = Some((file, parsed));
        Ok(self)
    }

    /// Queues a recording's inputs, each for the very tick that it entered. Make the runner from its start.
    pub fn replay(&mut self, recording: &Recording) {
        self.queue.extend(recording.inputs_for::<A>());
    }

    /// Queues an input for the tick that `time` falls in. If that has run, it enters the next and keeps its own time.
    pub fn send(&mut self, time: Seconds, input: Input) {
        let time = if time.0.is_finite() {
            time
        } else {
            self.time()
        };
        let tick = ((time.0 * f64::from(TICKS_PER_SECOND)) as u64).max(self.context.ticks);
        let place = self.queue.partition_point(|entry| entry.0 <= tick);
        // Only the last place of a stick or a pointer in a tick can be seen.
        if let Some((old_tick, _, old)) = place
            .checked_sub(1)
            .and_then(|last| self.queue.get_mut(last))
            && *old_tick == tick
            && matches!(
                (&old.0, &input.0),
                (Change::Stick(_), Change::Stick(_)) | (Change::Pointer(_), Change::Pointer(_))
            )
        {
            *old = input;
            return;
        }
        self.queue.insert(place, (tick, time, input));
    }

    /// Lets a bot act before the next tick.
    pub fn hands(&mut self) -> Hands<'_, A> {
        Hands(self)
    }

    /// Whether the next tick should run by `now`: if it is over, or has begun and holds a press, which the player
    /// should then see in this frame and not the next.
    pub fn is_due(&self, now: Seconds) -> bool {
        let mut next = self
            .queue
            .iter()
            .take_while(|entry| entry.0 <= self.context.ticks);
        end_of(self.context.ticks + 1) <= now
            || (self.time() <= now && next.any(|entry| matches!(entry.2.0, Change::Press(_))))
    }

    /// Runs one tick of the rules.
    pub fn tick(&mut self, update: impl FnOnce(&mut Tick<A>)) {
        let (began, mut got_own_song) = (self.time(), false);
        self.edges.clear();
        self.context.ticks += 1;
        self.recorder.lock().ticks = self.context.ticks;
        while let Some(entry) = self
            .queue
            .pop_front_if(|entry| entry.0 < self.context.ticks)
        {
            got_own_song |= matches!(&entry.2.0, Change::Song(song) if song.0 == OWN_SONG);
            self.take(entry.1, &entry.2.0);
            self.recorder.lock().inputs.push(entry);
        }
        let context = &mut self.context;
        let after = if std::mem::take(&mut context.conductor.is_new) {
            Beats(f64::NEG_INFINITY)
        } else {
            context.tempo().beat_at(began)
        };
        context
            .conductor
            .catch_up(end_of(context.ticks), &mut context.cues);
        update(&mut Tick {
            beats: [after, context.beat()],
            context,
            edges: &self.edges,
            got_own_song,
        });
    }

    /// Takes what the rules have given out since the last call.
    pub fn drain_cues(&mut self) -> impl Iterator<Item = Cue> + use<A> {
        std::mem::take(&mut self.context.cues).into_iter()
    }

    /// The game time that the rules have reached.
    pub fn time(&self) -> Seconds {
        self.context.time()
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.context.ticks
    }

    /// What the rules can read.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The recording that is being made.
    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    /// A hash of the runner's own share of the rules' state, for the game to add to.
    pub fn state_hash(&self) -> StateHash {
        let mut hash = StateHash::default();
        hash.add((self.context.ticks, self.context.dice.clone().next_u64()))
            .add_floats([self.context.beat()]);
        self.context.layers().for_each(|layer| _ = hash.add(layer));
        hash
    }

    fn take(&mut self, time: Seconds, change: &Change) {
        let context = &mut self.context;
        match change {
            &(Change::Press(index) | Change::Release(index)) => {
                let (is_press, timing) = (
                    matches!(change, Change::Press(_)),
                    Timing::nearest_beat(context.tempo(), time),
                );
                let Some(binding) = A::BINDINGS.get(index) else {
                    return;
                };
                if std::mem::replace(&mut context.held[index], is_press) || is_press {
                    self.edges.push((
                        Press {
                            action: binding.action,
                            time,
                            timing,
                        },
                        is_press,
                    ));
                }
            }
            &Change::Stick(to) => context.stick = to.into(),
            &Change::Pointer(to) => context.pointer = to.into(),
            Change::Option(option) => _ = context.options.insert(option.0.clone(), option.1),
            Change::Tuning(text) => {
                let Some((file, parsed)) = &mut context.tuning else {
                    return;
                };
                match file.parse(text) {
                    Ok(new) => *parsed = new,
                    Err(error) => context.cues.push(Cue::Mistake(error.to_string())),
                }
            }
            Change::Song(song) => {
                let (name, song) = &**song;
                if name != OWN_SONG {
                    context
                        .conductor
                        .refresh(name, &song.plan, &mut context.cues);
                }
                context.songs.insert(name.clone(), song.clone());
            }
        }
    }
}
