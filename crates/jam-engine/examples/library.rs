//! A list of songs, of which only the chosen one is in memory.
//!
//! The list has the game's own songs, and those of any folder that the player brings. A song is loaded
//! when the cursor has rested on it, and plays as soon as it has arrived.

use jam_engine::prelude::*;
use jam_engine::sim::LibrarySong;

/// How long the cursor must rest on a song, so that scrolling past it loads nothing.
const REST: Seconds = Seconds(0.15);
const CROSS_FADE: Seconds = Seconds(0.3);
/// How many songs are shown above the cursor, and as many below.
const NEIGHBOURS: i32 = 2;
const ROW_HEIGHT: f32 = 84.0;
const CURSOR: Vec2 = vec2(0.0, -50.0);

#[derive(Default)]
struct Jukebox {
    /// An index into the library.
    cursor: usize,
    moved_at: Seconds,
    /// The name of the song that was asked for last.
    wanted: Option<String>,
}

impl Game for Jukebox {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Library")
            .assets(assets!("examples/assets"))
            .library("music")
            .own_library()
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let songs = tick.library();
        let step = i32::from(tick.pressed(Pad::Down)) - i32::from(tick.pressed(Pad::Up));
        if step != 0 {
            self.moved_at = tick.time();
        }
        self.cursor = (self.cursor as i32 + step).rem_euclid(songs.len() as i32) as usize;
        if tick.pressed(Pad::A) {
            tick.request(Request::ChooseFolder);
        }

        let song = &songs[self.cursor];
        let is_new = self.wanted.as_ref() != Some(&song.name) || song.state == SongState::Unloaded;
        if is_new && tick.time() > self.moved_at + REST {
            // A song that is unloaded plays on, until the next takes over.
            if let Some(old) = self.wanted.replace(song.name.clone()) {
                tick.unload_song(&old);
            }
            tick.load_song(&song.name);
        }
        if tick.song_arrived(&song.name) {
            tick.music().fade(CROSS_FADE).play(&song.name);
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let songs = view.library();
        for row in -NEIGHBOURS..=NEIGHBOURS {
            let index = usize::try_from(self.cursor as i32 + row);
            if let Some(song) = index.ok().and_then(|index| songs.get(index)) {
                draw_row(song, row, canvas, view);
            }
        }
        let place = format!("{} of {}", self.cursor + 1, songs.len());
        canvas.text(vec2(0.0, -305.0), place).size(26.0);

        let mut ui = view.ui(canvas);
        let button = |x: f32, width: f32| Rect::centered(vec2(x, 270.0), vec2(width, 84.0));
        ui.button(button(-275.0, 190.0), "Back", Pad::Up);
        ui.button(button(-70.0, 190.0), "Next", Pad::Down);
        ui.button(button(210.0, 340.0), "Add your songs", Pad::A);
    }
}

/// Draws a song that is `row` rows below the cursor.
fn draw_row(song: &LibrarySong, row: i32, canvas: &mut Canvas, view: &View) {
    let center = CURSOR + vec2(0.0, row as f32 * ROW_HEIGHT);
    if row != 0 {
        let dim = Color::WHITE.alpha(0.5);
        canvas.text(center, &song.title).size(28.0).color(dim);
        return;
    }

    let plate = Rect::centered(center, vec2(740.0, 104.0));
    canvas.rect(plate).color(Color::SKY.alpha(0.15));
    // The plate fills as the song loads, and then flashes on its beats.
    let filled = plate.size() * vec2(view.song_progress(&song.name), 1.0);
    let is_playing = view.context().playing() == Some(&song.name);
    let flash = if is_playing { view.beat().pulse() } else { 0.0 };
    canvas
        .rect(Rect::centered(plate.min + filled / 2.0, filled))
        .color(Color::SKY.alpha(0.2 + 0.2 * flash));

    let detail = match &song.state {
        SongState::Failed(cause) => cause.clone(),
        SongState::Loaded => {
            let bpm = view.tempo().bpm_at(view.beat());
            format!("{bpm:.0} bpm   {}", song.artist)
        }
        _ => "Loading…".to_owned(),
    };
    canvas
        .text(center - vec2(0.0, 20.0), &song.title)
        .size(38.0);
    canvas
        .text(center + vec2(0.0, 26.0), detail.trim())
        .size(20.0)
        .wrap(720.0);
}

fn main() -> ExitCode {
    run(Jukebox::default())
}

#[test]
fn only_the_song_under_the_cursor_is_loaded_and_it_plays() {
    let mut sim = Sim::new(Jukebox::default(), 1);
    sim.tap(Pad::Down, Seconds(1.0));

    sim.run_to(Seconds(2.0));

    let library = sim.context().library();
    assert_eq!(library.len(), 3, "no stem of any manifest is listed");
    let loaded = library
        .iter()
        .filter(|song| song.state == SongState::Loaded);
    assert_eq!(Vec::from_iter(loaded.map(|song| &song.title)), ["Journey"]);
    assert_eq!(sim.context().playing(), Some("music/journey.toml"));
}
