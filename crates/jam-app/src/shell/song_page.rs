//! The page on which the player's own song is loaded, heard against a click and corrected.
//!
//! Corrections are stored by the audio's fingerprint, so they come back with the song, whatever its
//! file is then called. Only "Cancel" discards them.

use super::beat_editor::BeatEditor;
use super::layout::BODY_TEXT_SIZE;
use super::rows::{Item, Page, Row, RowInput, SongRow};
use super::{Order, Shell};
use crate::load::{Draft, OwnSong, SongFile, Task, open_song};
use crate::saves::Settings;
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

/// An origin so long ago that the excerpt is over, and is started in the next step.
const NOT_PLAYING: Seconds = Seconds(f64::MIN);

/// The size of the file's name. A long one shrinks as far as it can be read, and then is cut short.
const NAME_SIZE: f32 = 27.0;

/// How many lamps show the beat, each lighting in turn.
const LAMPS: i32 = 4;

pub(super) struct SongPage {
    source: Source,
    state: State,
    /// The page to return to if this one's file cannot be used.
    previous: Option<Box<SongPage>>,
    /// The draft that is being made a song, as it was detected.
    accepted: Option<Draft>,
}

/// The file that a song has come from.
#[derive(Clone)]
struct Source {
    name: String,
    /// For recordings.
    path: Option<String>,
}

impl Source {
    fn of(file: &SongFile) -> Self {
        Self {
            name: file.name(),
            path: file.lasting_path(),
        }
    }
}

/// What it takes to open the page again for the song that the rules have.
pub(super) struct SongInUse {
    source: Source,
    detected: Draft,
}

impl SongPage {
    fn new(source: Source, state: State) -> Self {
        Self {
            source,
            state,
            previous: None,
            accepted: None,
        }
    }
}

/// An audio file goes from `Loading` to `Previewing`, and to `Loading` again when the player
/// accepts it. A manifest or a chart states its tempo, so it needs no preview.
enum State {
    Loading(Task<OwnSong>),
    Previewing(Box<Preview>),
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
    fn new(editor: BeatEditor) -> Self {
        // A third of the way in, most songs have found their beat. A short one starts earlier.
        let length = editor.draft.sound.length();
        let latest_start = length - EXCERPT_LENGTH;
        let start = (length / 3.0).min(latest_start).max(Seconds(0.0));
        Self {
            editor,
            start,
            end: length.min(start + EXCERPT_LENGTH),
            origin: NOT_PLAYING,
        }
    }

    fn excerpt(&self) -> Sound {
        self.editor.draft.sound.excerpt(self.start..self.end)
    }

    /// The position in the audio that plays at a stream time.
    fn position_at(&self, time: Seconds) -> Seconds {
        time - self.origin
    }

    /// The draft's beat that plays at a stream time.
    fn beat_at(&self, time: Seconds) -> Beats {
        self.editor.draft.beat_at(self.position_at(time))
    }
}

/// What the page does.
impl Shell {
    /// Starts to load a file, for the song page to show. If the file cannot even be opened, tells
    /// the player why and returns false.
    pub fn begin_song(&mut self, file: SongFile) -> bool {
        let source = Source::of(&file);
        let opened = match open_song(&file) {
            Ok(opened) => opened,
            Err(message) => {
                self.answer(message);
                return false;
            }
        };
        if let Some(news) = opened.news {
            self.answer(news);
        }
        let mut page = SongPage::new(source, State::Loading(Task::start(opened.job)));
        // A page that was only loading has nothing to return to, but the one before it may have.
        page.previous = match self.song_page.take() {
            Some(old) if matches!(old.state, State::Loading(_)) => old.previous,
            old => old.map(Box::new),
        };
        self.song_page = Some(page);
        true
    }

    /// Takes the song that the game is launched with, which gets no page. Returns it with the
    /// player's corrections.
    pub fn take_launch_song(&mut self, file: &SongFile, detected: Draft) -> Draft {
        let editor = self.editor_for(detected);
        if !editor.draft.sure && editor.correction().is_none() {
            self.answer(format!(
                "The beat of {} is faint or irregular, so its tempo is a guess. \
                 Pause to correct it.",
                editor.draft.title
            ));
        }
        self.own_song = Some(SongInUse {
            source: Source::of(file),
            detected: editor.detected,
        });
        editor.draft
    }

    pub(super) fn update_song_page(&mut self) {
        let Some(page) = &mut self.song_page else {
            return;
        };
        let State::Loading(task) = &mut page.state else {
            self.run_preview();
            return;
        };
        let Some(result) = task.poll() else { return };
        let source = page.source.clone();
        let previous = page.previous.take();
        let accepted = page.accepted.take();

        // The song before is left for good, but its corrections are not lost.
        if result.is_ok()
            && let Some(previous) = &previous
            && let State::Previewing(preview) = &previous.state
        {
            store_correction(&mut self.saves.settings, &preview.editor);
        }
        match result {
            Ok(OwnSong::Draft(detected)) => self.begin_preview(source, detected),
            Ok(OwnSong::Ready(song, info)) => {
                let path = source.path.clone();
                self.orders.push(Order::PlaySong(song, info, path));
                self.own_song = accepted.map(|detected| SongInUse { source, detected });
            }
            Err(message) => {
                self.answer(message);
                self.return_to(previous);
            }
        }
    }

    /// A song with the corrections that are stored for it.
    pub fn corrected(&self, detected: Draft) -> Draft {
        self.editor_for(detected).draft
    }

    /// An editor that starts from the corrections that are stored for a song.
    fn editor_for(&self, detected: Draft) -> BeatEditor {
        let stored = self.saves.settings.songs.get(&detected.fingerprint);
        BeatEditor::new(detected, stored)
    }

    fn begin_preview(&mut self, source: Source, detected: Draft) {
        let preview = Box::new(Preview::new(self.editor_for(detected)));
        let excerpt = Effect::new(preview.excerpt());
        self.audio.add_effect(EXCERPT, excerpt);
        self.song_page = Some(SongPage::new(source, State::Previewing(preview)));
    }

    /// Shows the `previous` song again as the player left it, or closes the page if there is none.
    fn return_to(&mut self, previous: Option<Box<SongPage>>) {
        let Some(previous) = previous else {
            self.back();
            return;
        };
        self.song_page = Some(*previous);
        if let Some(preview) = self.preview_mut() {
            preview.origin = NOT_PLAYING;
        }
    }

    /// Opens the page for the song that the rules have.
    fn reopen_song(&mut self) {
        if let Some(SongInUse { source, detected }) = &self.own_song {
            self.begin_preview(source.clone(), detected.clone());
            self.push(Page::Song);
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
        // The tempo may drift, so the clicks are counted from the very next beat.
        let next_beat = Beats(preview.beat_at(soonest).0.ceil());
        let any_beat = preview.origin + preview.editor.draft.position_of(next_beat);
        let beat_length = preview.editor.draft.beat_length();

        if must_restart {
            self.play_sound(EXCERPT, Play::at(soonest).volume(EXCERPT_VOLUME));
        }
        self.run_metronome(any_beat, beat_length);
    }

    pub(super) fn operate_song_row(&mut self, row: SongRow, input: RowInput) {
        use RowInput::{Confirm, Step};

        if let (SongRow::Reopen, Confirm { .. }) = (row, input) {
            self.reopen_song();
            return;
        }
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
            (SongRow::Reset, Confirm { .. }) => preview.editor.reset(),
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
                store_correction(&mut self.saves.settings, &preview.editor);
                page.accepted = Some(preview.editor.detected.clone());
                page.state = State::Loading(Task::start(job));
                self.audio.send(AudioCue::SilenceStream);
            }
            Err(message) => self.answer(message),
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

/// Stores a song's corrections, or forgets them if they have been undone.
fn store_correction(settings: &mut Settings, editor: &BeatEditor) {
    let fingerprint = editor.draft.fingerprint.clone();
    match editor.correction() {
        Some(correction) => settings.songs.insert(fingerprint, correction),
        None => settings.songs.remove(&fingerprint),
    };
}

/// What the page shows.
impl Shell {
    /// The pause menu's row that leads to the page, if there is a song to correct.
    pub(super) fn reopen_song_item(&self) -> Option<Item> {
        let item = Item::button(Row::Song(SongRow::Reopen), "Correct your song's beat");
        (self.own_song.is_some()).then_some(item)
    }

    pub(super) fn song_items(&self) -> Vec<Item> {
        use SongRow::*;

        let cancel = Item::button(Row::Back, "Cancel");
        let Some(Preview { editor, .. }) = self.preview() else {
            return vec![cancel];
        };
        let about = if editor.draft.drift.is_some() {
            "about "
        } else {
            ""
        };
        let rough_bpm = format!("{about}{:.0} bpm", editor.draft.bpm);
        let exact_bpm = format!("{:.2} bpm", editor.draft.bpm);
        let shifted = format!("{:+.0} ms", editor.shifted.to_millis());
        let taps = match editor.tap_count() {
            0 => "4 times or more".to_owned(),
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
                "if it is off",
            ),
            Item::note(Row::Song(TapBeat), "Tap the beat", taps),
            Item::button(Row::Song(Reset), "Undo my corrections"),
            cancel,
        ]
    }

    /// Draws the file's name, a line of advice, and below them a progress bar or the beat's lamps.
    pub(super) fn draw_song_page(&self, canvas: &mut Canvas, area: Rect) {
        let Some(page) = &self.song_page else { return };
        let style = self.style();
        let color = style.theme.text;

        let name = style.line(&page.source.name, NAME_SIZE, color);
        style.draw_line(canvas, name, area, Anchor::Top);
        canvas
            .text(area.center() - vec2(0.0, 10.0), advice(&page.state))
            .size(style.metrics.text_size(BODY_TEXT_SIZE))
            .wrap(area.size().x)
            .color(style.quiet_color());

        let foot = Anchor::Bottom.of(area) - vec2(0.0, 32.0);
        match &page.state {
            State::Loading(task) => self.draw_progress_bar(canvas, foot, task.progress, color),
            State::Previewing(preview) => {
                let beat = preview.beat_at(self.now + self.picture_offset());
                self.draw_lamps(canvas, foot, beat);
            }
        }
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
        State::Previewing(preview) if preview.editor.correction().is_some() => {
            "If the click sits on the beat, you are ready. Your corrections stay with this song."
        }
        State::Previewing(preview) if preview.editor.draft.sure => {
            "If the click sits on the beat, you are ready. If not, put it right below."
        }
        State::Previewing(_) => {
            "The beat is faint or irregular, so this is a guess. Check it against the click."
        }
    }
}
