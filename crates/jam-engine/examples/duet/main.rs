//! Two singers gather a level's notes, over platforms that blink on the beat.
//!
//! It shows what a team's game needs: two players, levels from Tiled that reload when they are saved,
//! a save with unlocked levels, and a name that is typed into a table of records.
//!
//! It needs the crate `tiled`. Lengths are in pixels of the art, and y points down.

mod level;
mod picture;
mod progress;
mod run;
mod screens;
mod singer;
#[cfg(test)]
mod tests;

use jam_engine::prelude::*;
use progress::{Progress, Record};
use run::Run;

/// Every Tiled map in this folder of the assets is a level.
const LEVELS: &str = "duet/levels";
const PLAYERS: usize = 2;
const LONGEST_NAME: usize = 14;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Scene {
    #[default]
    Title,
    Run,
    /// The players have a time for the table, and type their name.
    Naming,
    Records,
}

struct Duet {
    scenes: Scenes<Scene>,
    /// The path of the level that is chosen.
    level: String,
    /// The run in progress, or the last one.
    run: Run,
    name: TextField,
}

impl Game for Duet {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Duet")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
            .pixel_art(picture::RESOLUTION)
            .save::<Progress>()
            .flag(Flag::text(
                "level",
                "Choose this level, even if it is locked",
                "",
            ))
            .pause_item("Give up", Pad::B)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        tick.seat_players(PLAYERS);
        if tick.is_first() {
            self.launch(tick);
        }
        match self.scenes.current() {
            Scene::Title => self.choose_level(tick),
            Scene::Run => self.play(tick),
            Scene::Naming => self.type_name(tick),
            Scene::Records if tick.pressed(Pad::A) => {
                self.step_level(1, tick);
                self.scenes.show(Scene::Title, tick);
            }
            Scene::Records => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        picture::draw(self, canvas, view);
        screens::draw(self, canvas, view);
    }
}

impl Duet {
    fn new() -> Self {
        Self {
            scenes: Scenes::default(),
            level: String::new(),
            run: Run::default(),
            name: TextField::new(LONGEST_NAME),
        }
    }

    fn launch(&mut self, tick: &mut Tick<Pad>) {
        self.level = match tick.text_option("level") {
            "" => unlocked_levels(tick.data(), &tick.save())
                .pop()
                .unwrap_or_default(),
            name => format!("{LEVELS}/{name}.tmx"),
        };
        self.run = Run::new(&self.level, tick);
        self.scenes.launch(Scene::Title, Scene::Run, tick);
    }

    fn choose_level(&mut self, tick: &mut Tick<Pad>) {
        if tick.pressed(Pad::Left) {
            self.step_level(-1, tick);
        } else if tick.pressed(Pad::Right) {
            self.step_level(1, tick);
        } else if tick.pressed(Pad::A) {
            self.run = Run::new(&self.level, tick);
            self.scenes.play(Scene::Run, tick);
        }
    }

    /// Chooses the unlocked level that is `step` further on, if there is one.
    fn step_level(&mut self, step: isize, tick: &mut Tick<Pad>) {
        let levels = unlocked_levels(tick.data(), &tick.save());
        let index = levels.iter().position(|path| *path == self.level);
        // A level that only the flag has opened lies after all of those.
        let next = index.unwrap_or(levels.len()).checked_add_signed(step);
        if let Some(path) = next.and_then(|next| levels.get(next)) {
            self.level = path.clone();
        }
        self.run = Run::new(&self.level, tick);
    }

    fn play(&mut self, tick: &mut Tick<Pad>) {
        // The level has been saved in Tiled.
        if tick.has_new_data() {
            self.run = Run::new(&self.level, tick);
        }
        self.run.update(&self.level, tick);
        if self.run.is_won() {
            self.win(tick);
        } else if tick.pressed(Pad::B) {
            self.step_level(0, tick);
            self.scenes.show(Scene::Title, tick);
        }
    }

    fn win(&mut self, tick: &mut Tick<Pad>) {
        tick.play("stinger").on_next(Beats(1.0));
        // The time goes into the table at once, so that quitting now loses only the name.
        let record = Record {
            name: tick.save::<Progress>().last_name.clone(),
            seconds: self.run.seconds,
        };
        self.name.set_text(&record.name);
        tick.change_save(|save: &mut Progress| self.run.place = save.add(&self.level, record));
        let is_in_table = self.run.place.is_some();
        let next = if is_in_table {
            Scene::Naming
        } else {
            Scene::Records
        };
        self.scenes.show(next, tick);
    }

    fn type_name(&mut self, tick: &mut Tick<Pad>) {
        let end = tick.edit(&mut self.name);
        // While the players type, only the button on screen can press A.
        let is_confirmed = end == Some(TextEnd::Confirmed) || tick.pressed(Pad::A);
        if is_confirmed && let Some(place) = self.run.place {
            let name = self.name.text().trim();
            tick.change_save(|save: &mut Progress| save.rename(&self.level, place, name));
        }
        if is_confirmed || end.is_some() {
            self.scenes.show(Scene::Records, tick);
        }
    }
}

/// The paths of all the levels, in order.
fn all_levels(data: Data) -> Vec<String> {
    let mut paths = data.list(LEVELS).to_vec();
    paths.retain(|path| path.ends_with(".tmx"));
    paths
}

/// Those that have been won, and the one after them.
fn unlocked_levels(data: Data, progress: &Progress) -> Vec<String> {
    let mut levels = all_levels(data);
    let won = levels.iter().take_while(|path| progress.has_won(path));
    levels.truncate(won.count() + 1);
    levels
}

fn main() -> ExitCode {
    run(Duet::new())
}
