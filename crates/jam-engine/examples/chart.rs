//! A note-highway game: a song list with previews, four lanes, results, and slow practice.
//!
//! Its songs have their notes in MIDI and StepMania files. `--songs FOLDER` adds your own.

use jam_engine::prelude::*;

/// The silence before a song, in which the first notes come into view.
const LEAD_IN: Seconds = Seconds(2.0);
const PRACTICE_SPEED: f64 = 0.7;
const PRACTICE_BARS: usize = 4;
const LANES: [Key; 4] = [Key::Lane(0), Key::Lane(1), Key::Lane(2), Key::Lane(3)];
const COLORS: [Color; 4] = [Color::ROSE, Color::GOLD, Color::MINT, Color::SKY];
/// The height of the rings, which a note reaches on its beat.
const TARGET_Y: f32 = 220.0;
/// In units a second.
const FALL_SPEED: f32 = 480.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Lane(usize),
    Play,
    Practise,
    Song,
    Level,
}

impl Action for Key {
    const BINDINGS: &'static [Binding<Self>] = {
        use Control::*;
        &[
            Binding::new(LANES[0], "Lane 1", &[KeyD, PadLeft]),
            Binding::new(LANES[1], "Lane 2", &[KeyF, PadUp]),
            Binding::new(LANES[2], "Lane 3", &[KeyJ, PadNorth]),
            Binding::new(LANES[3], "Lane 4", &[KeyK, PadEast]),
            Binding::new(Key::Play, "Play", &[Enter, Space, PadSouth]),
            Binding::new(Key::Practise, "Practise", &[KeyR, PadWest]),
            Binding::new(Key::Song, "Song", &[ArrowDown, PadDown]),
            Binding::new(Key::Level, "Level", &[ArrowRight, PadRight]),
        ]
    };
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Scene {
    #[default]
    List,
    Run,
    Results,
}

#[derive(Default)]
struct Highway {
    scenes: Scenes<Scene>,
    /// The chosen song's index in the library, and the chosen track's in that song.
    cursor: usize,
    level: usize,
    /// The names of those two. The track's is `None` until the song has loaded.
    song: String,
    track: Option<String>,
    judge: ChartJudge,
    /// The latest grade, and when it was given.
    feedback: Option<(Grade, Seconds)>,
    /// Where practice starts.
    first_miss: Option<Beats>,
}

impl Game for Highway {
    type Action = Key;

    fn setup() -> Setup<Self> {
        Setup::new("Highway")
            .assets(assets!("examples/assets"))
            .library("songs")
            .own_library()
            .count_in()
            .bot(|game: &Self, hands: &mut Hands<Key>| hands.play_chart(&game.judge, &LANES))
    }

    fn update(&mut self, tick: &mut Tick<Key>) {
        let scene = self.scenes.current();
        let starts_at_once = tick.skips_title() && tick.song_arrived(&self.song);
        if scene == Scene::List {
            self.browse(tick);
        }
        let Some(track) = self.track.clone() else {
            return;
        };
        match scene {
            Scene::Run | Scene::Results if tick.pressed(Key::Song) => {
                self.scenes.show(Scene::List, tick);
                self.preview(tick);
            }
            Scene::Run => self.play(&track, tick),
            _ if tick.pressed(Key::Play) || starts_at_once => self.start(tick),
            _ if tick.pressed(Key::Practise) => self.practise(tick),
            _ => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let tally = self.judge.tally();
        match self.scenes.current() {
            Scene::List => self.draw_list(canvas, view),
            Scene::Run => self.draw_highway(canvas, view),
            Scene::Results => {
                view.ui(canvas)
                    .card("Results")
                    .score(format!("{:.1}", 100.0 * tally.accuracy()), "%")
                    .stat(tally.best_combo(), "best combo")
                    .stat(tally.notes(Grade::Miss), "missed")
                    .histogram(&tally.histogram(27))
                    .button("Again", Key::Play)
                    .button("Practise", Key::Practise)
                    .button("Songs", Key::Song);
            }
        }
    }
}

impl Highway {
    fn browse(&mut self, tick: &mut Tick<Key>) {
        let songs = tick.library();
        self.cursor = (self.cursor + usize::from(tick.pressed(Key::Song))) % songs.len();
        self.level += usize::from(tick.pressed(Key::Level));
        let song = &songs[self.cursor];
        if song.name != self.song || song.state == SongState::Unloaded {
            if songs.iter().any(|old| old.name == self.song) {
                tick.unload_song(&self.song);
            }
            self.song = song.name.clone();
            self.first_miss = None;
            tick.load_song(&self.song);
        }
        let tracks = tick
            .song(&self.song)
            .map_or(&[][..], |song| song.plan.tracks());
        self.level %= tracks.len().max(1);
        self.track = tracks.get(self.level).map(|track| track.name().to_owned());
        if tick.song_arrived(&self.song) {
            self.preview(tick);
        }
    }

    fn preview(&mut self, tick: &mut Tick<Key>) {
        let start = tick
            .song(&self.song)
            .map_or(Beats(0.0), |song| song.plan.preview());
        tick.music().from(start).fade(Seconds(0.3)).play(&self.song);
    }

    fn start(&mut self, tick: &mut Tick<Key>) {
        self.first_miss = None;
        self.begin_run(tick);
        tick.music().after(LEAD_IN).play(&self.song);
    }

    /// Repeats a few bars slowly, from the one with the first miss.
    fn practise(&mut self, tick: &mut Tick<Key>) {
        self.begin_run(tick);
        let map = tick
            .song(&self.song)
            .map(|song| song.plan.map().clone())
            .unwrap_or_default();
        let start = map.bar_at(self.first_miss.unwrap_or_default()).start;
        let end = (0..PRACTICE_BARS).fold(start, |beat, _| map.bar_at(beat).end);
        tick.music()
            .after(LEAD_IN)
            .speed(PRACTICE_SPEED)
            .from(start)
            .play(&self.song);
        tick.music()
            .repeat(start..end.min(map.end(start).unwrap_or(end)));
    }

    fn begin_run(&mut self, tick: &mut Tick<Key>) {
        self.scenes.play(Scene::Run, tick);
        self.judge = ChartJudge::default();
        tick.music().stop();
    }

    fn play(&mut self, track: &str, tick: &mut Tick<Key>) {
        // The player's instrument is silent from a miss until the next hit.
        let layers = tick
            .song(&self.song)
            .map_or(&[][..], |song| song.plan.layers());
        let mut instruments = [track, "lead", "guitar"].into_iter();
        let instrument = instruments.find(|name| layers.iter().any(|layer| layer == name));
        for verdict in tick.judge(&mut self.judge, track, &LANES) {
            self.feedback = Some((verdict.grade, verdict.time));
            let is_hit = verdict.grade.is_hit();
            if let Some(layer) = instrument {
                tick.music()
                    .fade(Seconds(0.02))
                    .layer_volume(layer, f32::from(is_hit));
            }
            let missed_note = verdict.note.filter(|_| !is_hit);
            self.first_miss = self.first_miss.or(missed_note.map(|note| note.beat));
        }
        if tick.song_ended() {
            self.scenes.show(Scene::Results, tick);
        }
    }

    fn draw_list(&self, canvas: &mut Canvas, view: &View) {
        let songs = view.library();
        let song = &songs[self.cursor];
        let detail = match (&song.state, &self.track) {
            (_, Some(track)) => track,
            (SongState::Failed(cause), _) => cause,
            (SongState::Loaded, _) => "This song has no notes.",
            _ => "Loading…",
        };
        view.ui(canvas)
            .card(&song.title)
            .line(format!("Song {} of {}", self.cursor + 1, songs.len()))
            .badge(detail)
            .button("Play", Key::Play)
            .button("Practise", Key::Practise)
            .button("Next song", Key::Song)
            .button("Level", Key::Level);
    }

    fn draw_highway(&self, canvas: &mut Canvas, view: &View) {
        let x_of = |lane: usize| lane as f32 * 130.0 - 195.0;
        for (lane, key) in LANES.into_iter().enumerate() {
            let column = Rect::centered(vec2(x_of(lane), 0.0), vec2(124.0, 2000.0));
            let glow = if view.is_held(key) { 0.3 } else { 0.08 };
            canvas.rect(column).color(COLORS[lane].alpha(glow));
            canvas
                .ring(vec2(x_of(lane), TARGET_Y), 44.0)
                .color(COLORS[lane]);
            canvas.text(vec2(x_of(lane), 310.0), view.prompt(key).unwrap_or(""));
            view.button(column, key);
        }
        let y_of = |beat| TARGET_Y + FALL_SPEED * view.since(view.tempo().time_of(beat));
        for (note, state) in self
            .judge
            .notes_in(view.tempo(), view.beats_around(1.0, 2.5))
        {
            let lane = usize::from(note.lane);
            let mut head = vec2(x_of(lane), y_of(note.beat));
            let mut color = COLORS[lane];
            match state {
                NoteState::Done => continue,
                NoteState::Holding => head.y = TARGET_Y,
                NoteState::Failed => color = color.alpha(0.2),
                _ => {}
            }
            if note.kind == NoteKind::Mine {
                canvas.text(head, "×").size(90.0);
                continue;
            }
            canvas
                .line(head, vec2(head.x, y_of(note.end())))
                .width(30.0)
                .color(color);
            canvas
                .circle(head, 30.0)
                .color(color)
                .outline(3.0, Color::BLACK);
        }
        if let Some((grade, time)) = self.feedback {
            let opacity = 1.0 - ease::progress(view.since(time), 0.2, 0.5);
            canvas
                .text(Vec2::ZERO, grade.name())
                .size(60.0)
                .color(Color::WHITE.alpha(opacity));
        }
        canvas.text(
            Anchor::TopLeft,
            format!("combo {}", self.judge.tally().combo()),
        );
        let corner = Anchor::Left.rect(
            Anchor::Left.of(view.safe_area().grown(-20.0)),
            vec2(230.0, 60.0),
        );
        view.ui(canvas).button(corner, "Songs", Key::Song);
    }
}

fn main() -> ExitCode {
    run(Highway::default())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The game, in a run of the library's song with that index.
    fn playing(song: usize, start_with: Key) -> Sim<Highway> {
        let mut sim = Sim::new(
            Highway {
                cursor: song,
                ..Highway::default()
            },
            1,
        );
        sim.tap(start_with, Seconds(0.5));
        sim.run_to(Seconds(0.6));
        sim
    }

    #[test]
    fn the_bot_plays_each_song_perfectly() {
        for (song, notes) in [(0, 38), (1, 13), (2, 148)] {
            let game = Highway {
                cursor: song,
                ..Highway::default()
            };
            let mut sim = Sim::new(game, 1).autoplaying();

            sim.run_to(Seconds(40.0));

            let tally = sim.game().judge.tally();
            assert!(sim.game().scenes.current() == Scene::Results);
            assert_eq!((tally.best_combo(), tally.accuracy()), (notes, 1.0));
        }
    }

    #[test]
    fn the_first_miss_is_noted_for_practice() {
        let mut sim = playing(0, Key::Play);

        sim.run_to(Beats(1.0));

        assert_eq!(sim.game().first_miss, Some(Beats(0.0)));
        assert_eq!(sim.game().judge.tally().combo(), 0);
    }

    #[test]
    fn practice_repeats_four_bars_slowly() {
        let mut sim = playing(0, Key::Practise);

        sim.run_to(Beats(47.9));

        // The first four bars have 19 notes, at 110 bpm.
        assert_eq!(sim.game().judge.tally().notes(Grade::Miss), 3 * 19);
        let beat_length = sim.context().tempo().beat_length(Beats(40.0));
        assert!((beat_length.0 - 60.0 / 110.0 / PRACTICE_SPEED).abs() < 1e-4);
    }
}
