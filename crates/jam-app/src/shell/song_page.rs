//! The page on which the player's own song is loaded, heard against a click and corrected.

use super::beat_editor::BeatEditor;
use super::rows::{Item, Row, RowInput, SongRow};
use super::{Order, Shell};
use crate::load::{Draft, OwnSong, SongFile, Task, open_song};
use glam::{Vec2, vec2};
use jam_clock::{Beats, Seconds};
use jam_draw::{Anchor, Canvas, Rect};
use jam_mixer::{Effect, Play, Sound};
use jam_sim::AudioCue;

/// The excerpt's name in the mixer. The slash keeps it apart from every name of a file.
const EXCERPT: &str = "/preview";
const EXCERPT_LENGTH: Seconds = Seconds(30.0);
/// Low enough for the click to stand out.
const EXCERPT_VOLUME: f32 = 0.5;

/// How many lamps show the beat, each lighting in turn.
const LAMPS: i32 = 4;

pub(super) struct SongPage {
    file_name: String,
    /// The file's path, for recordings.
    path: Option<String>,
    state: State,
}

/// An audio file goes from `Loading` to `Previewing`, and to `Loading` again when the player
/// accepts it. A manifest states its tempo, so it needs no preview.
enum State {
    Loading(Task<OwnSong>),
    Previewing(Preview),
}

/// An excerpt of the song that plays again and again, while the player corrects the click.
struct Preview {
    editor: BeatEditor,
    /// Where the excerpt starts in the audio.
    start: Seconds,
    /// Where it ends.
    end: Seconds,
    /// The stream time at which the audio's first frame would have played. A position in the audio
    /// plays at this time plus that position.
    origin: Seconds,
}

impl Preview {
    fn new(draft: Draft) -> Self {
        // A third of the way in, most songs have found their beat. A short one starts earlier.
        let length = draft.sound.length();
        let latest_start = length - EXCERPT_LENGTH;
        let start = (length / 3.0).min(latest_start).max(Seconds(0.0));
        Self {
            editor: BeatEditor::new(draft),
            start,
            end: length.min(start + EXCERPT_LENGTH),
            // So long ago that the excerpt is over, and is started in the next step.
            origin: Seconds(f64::MIN),
        }
    }

    fn excerpt(&self) -> Sound {
        let start = self.start.to_frames().0 as usize;
        let end = self.end.to_frames().0 as usize;
        Sound::from_frames(self.editor.draft.sound.frames()[start..end].to_vec())
    }

    /// The position in the audio that plays at a stream time.
    fn position_at(&self, time: Seconds) -> Seconds {
        time - self.origin
    }

    /// The draft's beat that plays at a stream time.
    fn beat_at(&self, time: Seconds) -> Beats {
        let draft = &self.editor.draft;
        Beats((self.position_at(time) - draft.offset).0 / draft.beat_length().0)
    }
}

/// What the page does.
impl Shell {
    /// Starts to load a file, for the song page to show. If the file cannot even be opened, tells
    /// the player why and returns false.
    pub fn begin_song(&mut self, file: SongFile) -> bool {
        let file_name = file.name();
        let path = file.lasting_path();
        match open_song(file) {
            Ok(job) => {
                self.song_page = Some(SongPage {
                    file_name,
                    path,
                    state: State::Loading(Task::start(job)),
                });
                true
            }
            Err(message) => {
                self.tell(message);
                false
            }
        }
    }

    pub(super) fn update_song_page(&mut self) {
        let Some(page) = &mut self.song_page else {
            return;
        };
        let State::Loading(task) = &mut page.state else {
            self.run_preview();
            return;
        };
        match task.poll() {
            None => {}
            Some(Ok(OwnSong::Draft(draft))) => {
                let preview = Preview::new(draft);
                let excerpt = Effect::new(preview.excerpt());
                self.audio.add_effect(EXCERPT, excerpt);
                page.state = State::Previewing(preview);
            }
            Some(Ok(OwnSong::Ready(song, info))) => {
                let path = page.path.take();
                self.orders.push(Order::PlaySong(song, info, path));
            }
            Some(Err(message)) => {
                self.tell(message);
                self.back();
            }
        }
    }

    /// Keeps the excerpt playing, and the metronome clicking on the draft's beats.
    fn run_preview(&mut self) {
        let soonest = self.audio.soonest();
        let Some(preview) = self.preview_mut() else {
            return;
        };
        let must_restart = soonest > preview.origin + preview.end;
        if must_restart {
            preview.origin = soonest - preview.start;
        }
        let any_beat = preview.origin + preview.editor.draft.offset;
        let beat_length = preview.editor.draft.beat_length();

        if must_restart {
            self.play_sound(EXCERPT, Play::at(soonest).volume(EXCERPT_VOLUME));
        }
        self.run_metronome(any_beat, beat_length);
    }

    pub(super) fn operate_song_row(&mut self, row: SongRow, input: RowInput) {
        use RowInput::{Confirm, Step};

        let now = self.now;
        let Some(preview) = self.preview_mut() else {
            return;
        };
        let playing = preview.position_at(now);
        match (row, input) {
            (SongRow::Play, Confirm { .. }) => self.accept_draft(),
            (SongRow::HalveOrDouble, Step(step)) => preview.editor.halve_or_double(step, playing),
            (SongRow::FineTempo, Step(step)) => preview.editor.nudge_tempo(step, playing),
            (SongRow::ShiftBeat, Step(step)) => preview.editor.shift(step),
            (SongRow::ShiftHalfBeat, Confirm { .. }) => preview.editor.shift_half_beat(),
            (SongRow::TapBeat, Confirm { at }) => preview.editor.tap(preview.position_at(at)),
            _ => {}
        }
    }

    /// Ends the preview, and starts to make the draft a song.
    fn accept_draft(&mut self) {
        let Some(page) = &mut self.song_page else {
            return;
        };
        let State::Previewing(preview) = &page.state else {
            return;
        };
        match preview.editor.draft.finish() {
            Ok(job) => {
                page.state = State::Loading(Task::start(job));
                self.audio.send(AudioCue::SilenceStream);
            }
            Err(message) => self.tell(message),
        }
    }

    fn preview(&self) -> Option<&Preview> {
        match &self.song_page.as_ref()?.state {
            State::Previewing(preview) => Some(preview),
            State::Loading(_) => None,
        }
    }

    fn preview_mut(&mut self) -> Option<&mut Preview> {
        match &mut self.song_page.as_mut()?.state {
            State::Previewing(preview) => Some(preview),
            State::Loading(_) => None,
        }
    }
}

/// What the page shows.
impl Shell {
    pub(super) fn song_items(&self) -> Vec<Item> {
        use SongRow::*;

        let cancel = Item::button(Row::Back, "Cancel");
        let Some(Preview { editor, .. }) = self.preview() else {
            return vec![cancel];
        };
        let rough_bpm = format!("{:.0} bpm", editor.draft.bpm);
        let exact_bpm = format!("{:.2} bpm", editor.draft.bpm);
        let shifted = format!("{:+.0} ms", editor.shifted.to_millis());
        let taps = match editor.tap_count() {
            0 => "four times or more".to_owned(),
            count => format!("taps: {count}"),
        };
        vec![
            Item::button(Row::Song(Play), "Play to this song"),
            Item::choice(Row::Song(HalveOrDouble), "Halve or double", rough_bpm),
            Item::choice(Row::Song(FineTempo), "Fine tempo", exact_bpm),
            Item::choice(Row::Song(ShiftBeat), "Shift the beat", shifted),
            Item::note(
                Row::Song(ShiftHalfBeat),
                "Shift by half a beat",
                "if it clicks off the beat",
            ),
            Item::note(Row::Song(TapBeat), "Tap the beat", taps),
            cancel,
        ]
    }

    /// Draws the file's name, a line of advice, and below them a progress bar or the beat's lamps.
    pub(super) fn draw_song_page(&self, canvas: &mut Canvas, area: Rect) {
        let Some(page) = &self.song_page else { return };
        let color = self.info.theme.text;
        let top = Anchor::Top.of(area);
        let width = area.size().x;

        canvas
            .text(top + vec2(0.0, 12.0), &page.file_name)
            .size(27.0)
            .fit(width)
            .color(color);
        match &page.state {
            State::Loading(task) => {
                self.draw_progress_bar(canvas, top + vec2(0.0, 124.0), task.progress, color);
            }
            State::Previewing(preview) => {
                let beat = preview.beat_at(self.now + self.picture_offset());
                self.draw_lamps(canvas, top + vec2(0.0, 128.0), beat);
            }
        }
        canvas
            .text(top + vec2(0.0, 68.0), advice(&page.state))
            .size(21.0)
            .wrap(width - 60.0)
            .color(color.alpha(0.85));
    }

    /// Draws a row of lamps, of which the next flashes on each beat.
    fn draw_lamps(&self, canvas: &mut Canvas, center: Vec2, beat: Beats) {
        let theme = self.info.theme;
        let lit_lamp = beat.0.rem_euclid(f64::from(LAMPS)) as i32;
        let middle = (LAMPS - 1) as f32 / 2.0;
        for lamp in 0..LAMPS {
            let brightness = if lamp == lit_lamp {
                0.3 + 0.7 * beat.pulse()
            } else {
                0.0
            };
            let at = center + vec2((lamp as f32 - middle) * 60.0, 0.0);
            canvas
                .circle(at, 12.0 + 9.0 * brightness)
                .color(theme.text.alpha(0.2).mix(theme.accent, 2.0 * brightness));
        }
    }
}

/// What is going on, or what the player should do.
fn advice(state: &State) -> &'static str {
    match state {
        State::Loading(_) => "Listening for the beat…",
        State::Previewing(preview) if preview.editor.draft.sure => {
            "If the click sits on the beat, you are ready. If not, put it right below."
        }
        State::Previewing(_) => {
            "The beat is faint or unsteady, so this is a guess. Check it against the click."
        }
    }
}
