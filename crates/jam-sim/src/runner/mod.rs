//! Cutting time into ticks, and handing each its inputs.

mod rehearsing;

pub use rehearsing::{Checkpoint, RunStart};

use crate::context::time_after;
use crate::input::{InputKind, SongChange, TimedInput};
use crate::tick::TickInputs;
use crate::tuning::LoadedTuning;
use crate::{
    Action, Context, Cue, DataSource, Hands, Input, Music, OWN_SONG, Press, Recorder, Recording,
    SaveType, Start, StateHash, StoredSave, Tick, TuningError, TuningFile,
};
use jam_clock::Seconds;
use jam_rhythm::Timing;
use rand::Rng;
use std::collections::VecDeque;
use std::sync::Arc;

/// How often the rules are run.
pub const TICKS_PER_SECOND: u32 = 120;

/// Runs a game's rules, a tick at a time, and records what they see.
#[derive(Debug)]
pub struct Runner<A> {
    context: Context,
    /// The inputs that wait, in order of the tick that each enters.
    queue: VecDeque<TimedInput>,
    /// What has entered the latest tick.
    entered: TickInputs<A>,
    recorder: Recorder,
    save_type: Option<SaveType>,
    /// Whether the next tick is to be told that data which the rules had read has changed.
    has_new_data: bool,
}

impl<A: Action> Runner<A> {
    /// A runner at time 0.
    pub fn new(start: Start) -> Self {
        let mut context = Context::new::<A>(&start);
        if let Some(name) = &start.first_song {
            Music::new(&mut context).play(name);
            context.conductor.publish(&mut context.cues);
        }
        Self {
            recorder: Recorder::new(Recording::new::<A>(start), context.senses.clone()),
            context,
            queue: VecDeque::new(),
            entered: TickInputs::default(),
            save_type: None,
            has_new_data: false,
        }
    }

    /// Reads the start's tuning as `file` says. Call it once for each of the game's files.
    pub fn with_tuning(mut self, file: TuningFile) -> Result<Self, TuningError> {
        let recording = self.recorder.lock();
        let start = &recording.start;
        let text = start.more_tunings.get(file.name()).unwrap_or(&start.tuning);
        let tuning = LoadedTuning::new(file, text)?;
        drop(recording);
        let tunings = &mut self.context.tunings;
        tunings.retain(|other| !other.file.has_type_of(&tuning.file));
        tunings.push(tuning);
        Ok(self)
    }

    /// Reads the start's save as `save_type` says. Fails if it does not fit.
    pub fn with_save(mut self, save_type: SaveType) -> Result<Self, String> {
        self.context.save = Some(save_type.load(self.recorder.lock().start.save.as_ref())?);
        self.save_type = Some(save_type);
        Ok(self)
    }

    /// Gives the game its [data](Tick::data), at first and whenever the files at the `changed` paths
    /// have been added, saved or removed.
    pub fn set_data(&mut self, source: Arc<dyn DataSource>, changed: &[String]) {
        self.has_new_data |= self.context.data.set_source(source, changed);
    }

    /// The files and folders that the rules read in `recording`, and that hold something else now.
    pub fn data_changed_since(&self, recording: &Recording) -> Vec<String> {
        self.context.data.changed_since(&recording.data)
    }

    /// Queues a recording's inputs, each for the very tick that it entered. Make the runner from
    /// the recording's start.
    pub fn replay(&mut self, recording: &Recording) {
        if let Some(origin) = &recording.origin {
            origin.restore::<A>(recording, &mut self.context);
            // Made anew, since the actions may be numbered differently now.
            let origin = origin.retaken(&self.context);
            let mut own = self.recorder.lock();
            own.ticks = origin.ticks;
            own.origin = Some(Arc::new(origin));
        }
        self.queue.extend(recording.inputs_for::<A>());
    }

    /// Queues an input for the tick that `time` falls in. If that has run, it enters the next and
    /// keeps its own time.
    pub fn send(&mut self, time: Seconds, input: Input) {
        let time = if time.0.is_finite() {
            time
        } else {
            self.time()
        };
        let own_tick = (time.0 * f64::from(TICKS_PER_SECOND)) as u64;
        let tick = own_tick.max(self.context.ticks);

        let place = self.queue.partition_point(|queued| queued.tick <= tick);
        let before = self.queue.range_mut(..place).rev();
        let mut of_same_tick = before.take_while(|queued| queued.tick == tick);
        if let Some(earlier) = of_same_tick.find(|queued| input.supersedes(&queued.input)) {
            earlier.input = input;
            return;
        }
        self.queue.insert(place, TimedInput { tick, time, input });
    }

    /// Lets a bot act before the next tick.
    pub fn hands(&mut self) -> Hands<'_, A> {
        Hands::new(self)
    }

    /// Whether the next tick should run by `now`: if it is over, or has begun and holds a press,
    /// which the player should then see in this frame and not the next.
    pub fn is_due(&self, now: Seconds) -> bool {
        let next_tick = self.context.ticks;
        let is_over = time_after(next_tick + 1) <= now;
        let has_begun = self.time() <= now;
        let mut inputs = self
            .queue
            .iter()
            .take_while(|queued| queued.tick <= next_tick);
        is_over || (has_begun && inputs.any(|queued| queued.input.is_press()))
    }

    /// Runs one tick of the rules.
    pub fn tick(&mut self, update: impl FnOnce(&mut Tick<A>)) {
        let began = self.time();
        let earlier_cues = self.context.cues.len();
        self.context.ticks += 1;
        self.take_due_inputs();

        let context = &mut self.context;
        context
            .conductor
            .advance(began, context.time(), context.lead(), &mut context.cues);
        update(&mut Tick {
            context,
            inputs: &self.entered,
        });
        context.conductor.publish(&mut context.cues);
        for cue in &context.cues[earlier_cues..] {
            cue.add_to_hash(&mut context.cue_hash);
        }

        // A field keeps the keyboard only for as long as the rules go on editing it.
        let ticks = context.ticks;
        context.text_focus.take_if(|focus| focus.tick != ticks);
        let reads = context.data.take_unrecorded();
        self.recorder.lock().data.extend(reads);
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
        // The RNG's next number stands for its state.
        let next_random = self.context.rng.clone().next_u64();
        let mut hash = StateHash {
            cues: (!self.context.is_first_release).then_some(self.context.cue_hash.sum),
            ..StateHash::default()
        };
        hash.add(self.context.ticks);
        hash.add(next_random);
        hash.add_floats([self.context.beat()]);
        for layer in self.context.layers() {
            hash.add(layer);
        }
        hash
    }

    /// Applies and records the inputs of the tick that has just begun. This comes before the rules
    /// run, so that the recording of a panic holds its cause.
    fn take_due_inputs(&mut self) {
        let ticks = self.context.ticks;
        self.entered = TickInputs::default();
        self.entered.has_new_data = std::mem::take(&mut self.has_new_data);
        self.recorder.lock().ticks = ticks;
        while let Some(timed) = self.queue.pop_front_if(|queued| queued.tick < ticks) {
            self.apply(&timed);
            self.recorder.lock().inputs.push(timed);
        }
    }

    fn apply(&mut self, timed: &TimedInput) {
        let player = usize::from(timed.input.player);
        let seat = &mut self.context.seats[player];
        match &timed.input.kind {
            InputKind::Press(action) => self.press(player, *action, timed.time),
            InputKind::Release(action) => self.release(player, *action, timed.time),
            InputKind::Hold(action) => {
                if let Some(is_held) = seat.held.get_mut(*action) {
                    *is_held = true;
                }
            }
            InputKind::Push(action, strength) => {
                if let Some(push) = seat.pushes.get_mut(*action) {
                    *push = *strength;
                }
            }
            InputKind::Stick(to) => seat.stick = *to,
            InputKind::Join => self.join(player),
            InputKind::Unplug => seat.is_unplugged = seat.is_taken,
            InputKind::Typed(typed) => self.entered.typed.push(typed.clone()),
            InputKind::Save(save) => self.change_save(save),
            InputKind::Pointer(to) => self.context.pointer = *to,
            InputKind::Option(change) => {
                let name = change.name.clone();
                self.context.options.insert(name, change.value);
            }
            InputKind::Tuning(text) => self.change_tuning(None, text),
            InputKind::OtherTuning(change) => self.change_tuning(Some(&change.file), &change.text),
            InputKind::Song(change) => self.change_song(change),
            InputKind::Listing(listing) => self.context.take_listing(listing),
            InputKind::Arrival(arrival) => {
                if self.context.take_arrival(arrival) {
                    self.entered.arrived_songs.push(arrival.name.clone());
                }
            }
            InputKind::Today(day) => self.context.today = *day,
            InputKind::Lead(lead) => self.context.lead = Some(*lead),
        }
    }

    fn press(&mut self, player: usize, index: usize, time: Seconds) {
        if let Some(press) = self.timed_action(player, index, time) {
            self.context.seats[player].held[index] = true;
            self.entered.presses.push(press);
            self.entered.in_order.push((press, true));
        }
    }

    /// The release of an action that is not down is no event.
    fn release(&mut self, player: usize, index: usize, time: Seconds) {
        if let Some(release) = self.timed_action(player, index, time)
            && self.context.seats[player].held[index]
        {
            self.context.seats[player].held[index] = false;
            self.entered.releases.push(release);
            self.entered.in_order.push((release, false));
        }
    }

    /// The action of that index, measured against the beat. `None` if there is no such action.
    fn timed_action(&self, player: usize, index: usize, time: Seconds) -> Option<Press<A>> {
        Some(Press {
            action: A::BINDINGS.get(index)?.action,
            time,
            timing: Timing::nearest_beat(self.context.tempo(), time),
            player,
        })
    }

    fn join(&mut self, player: usize) {
        // The rules may have taken the seat away since the player pressed.
        if player >= self.context.seat_count {
            return;
        }
        let seat = &mut self.context.seats[player];
        if !seat.is_taken {
            self.entered.joined.push(player);
        }
        seat.is_taken = true;
        seat.is_unplugged = false;
    }

    /// With no `file`, it is the first.
    fn change_tuning(&mut self, file: Option<&str>, text: &str) {
        let mut tunings = self.context.tunings.iter_mut();
        let tuning = tunings.find(|tuning| file.is_none_or(|name| name == tuning.file.name()));
        if let Some(tuning) = tuning
            && let Err(error) = tuning.reload(text)
        {
            self.context.cues.push(Cue::Mistake(error.to_string()));
        }
    }

    fn change_save(&mut self, save: &StoredSave) {
        match self.save_type.map(|save_type| save_type.load(Some(save))) {
            Some(Ok(save)) => self.context.save = Some(save),
            Some(Err(cause)) => {
                let mistake = format!("the save cannot be read: {cause}");
                self.context.cues.push(Cue::Mistake(mistake));
            }
            None => {}
        }
    }

    fn change_song(&mut self, change: &SongChange) {
        let SongChange { name, song } = change;
        let context = &mut self.context;
        if name == OWN_SONG {
            // It is another song, not an edit of the one before. The rules decide when it starts.
            self.entered.has_own_song = true;
        } else {
            let tick_began = time_after(context.ticks - 1);
            context
                .conductor
                .reload(name, &song.plan, tick_began, context.is_first_release);
        }
        context.songs.insert(name.clone(), song.clone());
    }
}
