//! Driving a game from a test.

use crate::load::{Catalogue, OwnSong, Task, open_library_song};
use crate::makers::Makers;
use crate::session::Stage;
use crate::setup::Info;
use crate::{Bot, FlagValues, Game, Outcome, Setup};
use jam_clock::{Beats, Seconds, TempoMap};
use jam_sim::{
    AudioCue, Context, Cue, Day, Input, LogEvent, Recording, Runner, SaveData, SongInfo, Start,
    StoredSave,
};
use std::collections::BTreeMap;

/// A moment in a game: [`Seconds`] from launch, or [`Beats`] of the song that is playing.
pub trait When {
    /// The moment in game time.
    fn time(self, tempo: &TempoMap) -> Seconds;
}

impl When for Seconds {
    fn time(self, _: &TempoMap) -> Seconds {
        self
    }
}

impl When for Beats {
    fn time(self, tempo: &TempoMap) -> Seconds {
        tempo.time_of(self)
    }
}

/// Runs a game's rules with no window, audio or saves: for tests, and for tuning a game with bots.
///
/// The rules run exactly as in a real game. Configure the `Sim` first, then queue input with
/// [`tap`](Self::tap), run it with [`run_to`](Self::run_to), and look at the [`game`](Self::game).
/// The [crate's front page](crate) has an example.
///
/// # Panics
/// Its methods panic, with the message that a player would get, if an asset is faulty or the rules
/// name a sound, a song, a layer or a file that does not exist.
#[doc(alias("simulation", "harness"))]
pub struct Sim<G: Game> {
    stage: Stage<G>,
    info: Info,
    /// What the rules were started with, which the methods that configure a `Sim` change.
    start: Start,
    flags: FlagValues,
    catalogue: Catalogue,
    /// The bot of the game's setup, until `autoplaying` lets it play.
    own_bot: Option<Box<dyn Bot<G>>>,
    makers: Makers<G>,
    /// While it is verifying: the second game, and one that has been made from the run's start.
    twin: Option<Stage<G>>,
    run_twin: Option<Stage<G>>,
    log: Vec<LogEvent>,
    /// The names of the effects that have been played.
    sounds: Vec<String>,
    bests: BTreeMap<String, f64>,
}

/// Like `unwrap`, but the panic's message is the plain error.
#[track_caller]
fn or_panic<T>(outcome: Outcome<T>) -> T {
    match outcome {
        Ok(value) => value,
        Err(message) => panic!("{message}"),
    }
}

impl<G: Game> Sim<G> {
    /// The game at launch, before its first tick. `seed` seeds the rules' RNG.
    pub fn new(game: G, seed: u64) -> Self {
        let info = G::setup().info;
        let sim = Self {
            stage: Stage::new(game, Runner::new(Start::new(seed))),
            flags: FlagValues::defaults(&info.flags),
            info,
            start: Start::new(seed),
            catalogue: Catalogue::default(),
            own_bot: None,
            makers: Makers::default(),
            twin: None,
            run_twin: None,
            log: Vec::new(),
            sounds: Vec::new(),
            bests: BTreeMap::new(),
        };
        sim.set_up()
    }

    /// Asks the game to start a run with no title screen, as `--play` does.
    #[must_use]
    pub fn skipping_title(mut self) -> Self {
        self.start.skips_title = true;
        self.restarted()
    }

    /// Makes the seed count as [given](jam_sim::Tick::given_seed) by the player, as `--seed` does.
    #[must_use]
    pub fn holding_seed(mut self) -> Self {
        self.start.is_seed_given = true;
        self.restarted()
    }

    /// Starts on another date than 1 January 1970. [`Input::today`] changes it later.
    #[must_use]
    pub fn on_day(mut self, today: Day) -> Self {
        self.start.today = today;
        self.restarted()
    }

    /// Sets one of the game's own flags or options.
    #[must_use]
    pub fn with_option(mut self, name: &str, value: f64) -> Self {
        // Reading the option panics if the game has none of that name.
        self.context().option(name);
        self.start.options.insert(name.to_owned(), value);
        if let Some(number) = self.flags.numbers.get_mut(name) {
            *number = value;
        }
        self.with_new_flags()
    }

    /// Sets one of the game's own flags that takes text or a path.
    #[must_use]
    pub fn with_text_option(mut self, name: &str, value: &str) -> Self {
        // Reading the option panics if the game has none of that name.
        self.context().text_option(name);
        match self.flags.paths.get_mut(name) {
            Some(path) => *path = Some(value.into()),
            None => _ = self.flags.texts.insert(name.to_owned(), value.to_owned()),
        }
        self.start.text_options = self.flags.text_options();
        self.with_new_flags()
    }

    /// Starts from this save, and not from a new player's.
    #[must_use]
    pub fn with_save<T: SaveData>(mut self, save: &T) -> Self {
        // Reading the save panics if the game has none of that type.
        self.context().save::<T>();
        self.start.save = Some(or_panic(StoredSave::of(save)));
        self.restarted()
    }

    /// Changes the tuning: `change` gets the text of the first tuning file, and returns the text to use.
    #[must_use]
    pub fn with_tuning(mut self, change: impl FnOnce(&str) -> String) -> Self {
        self.start.tuning = change(&self.start.tuning);
        self.restarted()
    }

    /// Lets `bot` play.
    #[must_use]
    pub fn with_bot(mut self, bot: impl Bot<G>) -> Self {
        self.stage.bot = Some(Box::new(bot));
        self
    }

    /// Lets the game's own bot play, and skips the title screen, as `--autoplay` does.
    #[must_use]
    pub fn autoplaying(mut self) -> Self {
        let bot = self.own_bot.take().expect("the game's setup has no bot");
        self.stage.bot = Some(bot);
        self.skipping_title()
    }

    /// Runs the rules twice: on `twin` too, which must be a new game like the first. It panics in the
    /// first tick in which the two [differ](Game::hash_state), and names that tick.
    ///
    /// If the game has a [`run_start`](Setup::run_start), each run is also played from there.
    #[must_use]
    #[doc(alias("determinism", "desync"))]
    pub fn verifying(mut self, twin: G) -> Self {
        self.twin = Some(Stage::new(twin, Runner::new(Start::default())));
        self.restarted()
    }

    /// Queues a press of `action`, and its release at the same moment.
    pub fn tap(&mut self, action: G::Action, when: impl When + Copy) {
        self.send(Input::press(action), when);
        self.send(Input::release(action), when);
    }

    /// Queues any input, such as a press that is held.
    pub fn send(&mut self, input: Input, when: impl When) {
        let time = when.time(self.context().tempo());
        self.stage.runner.send(time, input);
    }

    /// Runs one tick.
    pub fn step(&mut self) -> &mut Self {
        if self.stage.runner.ticks() == 0 && self.info.library.is_some() {
            self.send(Input::library(self.catalogue.library.clone()), Seconds(0.0));
        }
        self.stage.tick();
        or_panic(self.verify());
        if let Some(fault) = self.context().take_data_fault() {
            panic!("{fault}");
        }
        for cue in self.stage.runner.drain_cues() {
            or_panic(self.catalogue.check(&cue));
            match cue {
                Cue::Audio(AudioCue::Play(name, _)) => self.sounds.push(name),
                Cue::LoadSong(name) => {
                    let song = or_panic(self.load_song(&name));
                    self.send(Input::loaded_song(&name, Ok(song)), self.time());
                }
                Cue::Log(event) => self.log.push(event),
                Cue::Best(name, value) => {
                    let best = self.bests.entry(name).or_insert(value);
                    *best = best.max(value);
                }
                _ => {}
            }
        }
        self
    }

    /// Runs until `when` has been reached.
    pub fn run_to(&mut self, when: impl When + Copy) -> &mut Self {
        // A beat's time is worked out afresh for each tick, since the rules can change the tempo.
        while self.time() < when.time(self.context().tempo()) {
            self.step();
        }
        self
    }

    /// Runs until `done` returns true, but for no longer than `limit`. Returns whether it did.
    pub fn run_until(&mut self, limit: Seconds, mut done: impl FnMut(&G) -> bool) -> bool {
        let end = self.time() + limit;
        while !done(self.game()) && self.time() < end {
            self.step();
        }
        done(self.game())
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.stage.game
    }

    /// The game, for a test to put into the state that it needs.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.stage.game
    }

    /// The game time reached.
    pub fn time(&self) -> Seconds {
        self.context().time()
    }

    /// The tempo, the options and the tuning.
    pub fn context(&self) -> &Context {
        self.stage.runner.context()
    }

    /// The names of the song's layers that are playing.
    pub fn layers(&self) -> Vec<&str> {
        self.context().layers().collect()
    }

    /// The events named `name` that the rules have logged so far.
    pub fn events<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a LogEvent> {
        self.log.iter().filter(move |event| event.name() == name)
    }

    /// The names of the effects played so far, in order.
    pub fn sounds(&self) -> &[String] {
        &self.sounds
    }

    /// The highest value recorded under `name`, or 0.
    pub fn best(&self, name: &str) -> f64 {
        self.bests.get(name).copied().unwrap_or(0.0)
    }

    /// The hash of the state, as the log's last line has it.
    pub fn state(&self) -> String {
        self.stage.state()
    }

    /// Has any twins follow the tick that has just run.
    fn verify(&mut self) -> Outcome {
        let Some(twin) = &mut self.twin else {
            return Ok(());
        };
        twin.follow(&self.stage)?;
        if let Some(twin) = &mut self.run_twin {
            twin.follow(&self.stage)?;
        }
        if self.stage.runner.has_begun_run()
            && let Some(start) = self.stage.run_start(&self.makers, Vec::new())
        {
            let recording = self.stage.runner.recorder().lean_snapshot(Some(&start?));
            let recording = Recording::unpack(&recording.pack())?;
            recording.check_limits()?;
            self.run_twin = Stage::remade(&self.makers, &self.info, &self.catalogue, &recording)?;
        }
        Ok(())
    }

    /// Loads one of the library's songs at once.
    fn load_song(&self, name: &str) -> Outcome<SongInfo> {
        let assets = self.info.assets.as_ref().ok_or("the game has no assets")?;
        let mut job = open_library_song(assets, name)?;
        loop {
            job = match Task::start(job).wait()? {
                OwnSong::Draft(draft) => draft.finish()?,
                OwnSong::Ready(_, info) => return Ok(*info),
            };
        }
    }

    /// Runs the game's setup for the flags, reads the assets that it names, and starts afresh.
    fn set_up(mut self) -> Self {
        let setup = or_panic(Setup::<G>::of_launch(&self.flags));
        self.own_bot = setup.bot;
        self.makers = setup.makers;
        self.info = setup.info;
        let catalogue = or_panic(Catalogue::read(&self.info));

        let start = &mut self.start;
        // A change by `with_tuning` stays for as long as it is one of the same files.
        if catalogue.tunings != self.catalogue.tunings {
            catalogue.give_tunings(start);
        }
        for choice in &self.info.choices {
            start.options.entry(choice.name.to_owned()).or_insert(0.0);
        }
        start.options.extend(self.flags.numbers.clone());
        start.text_options = self.flags.text_options();
        start.songs = or_panic(catalogue.plans());
        start.first_song = self.info.first_song.clone();
        self.catalogue = catalogue;
        self.restarted()
    }

    /// Lets a change to the flags take effect. Reading the assets again is slow, so that is done
    /// only if the setup looks at the flags.
    fn with_new_flags(self) -> Self {
        if self.info.reads_flags {
            self.set_up()
        } else {
            self.restarted()
        }
    }

    /// Starts the rules afresh, so that a change to `start` takes effect.
    fn restarted(mut self) -> Self {
        assert_eq!(self.stage.runner.ticks(), 0, "set a Sim up before it runs");
        for stage in std::iter::once(&mut self.stage).chain(&mut self.twin) {
            let start = self.start.clone();
            stage.runner = or_panic(Stage::<G>::runner(&self.info, &self.catalogue, start));
        }
        self
    }
}

impl<G: Game> std::fmt::Debug for Sim<G> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Sim")
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
