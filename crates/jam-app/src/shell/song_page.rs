//! The page on which a player's own song is loaded, heard against a click and corrected.

use super::menu::{Item, Touch, Widget};
use super::pages::{Row, button};
use super::{Order, Shell};
use crate::load::{Draft, OwnSong, SongFile, Task, open_song};
use glam::vec2;
use jam_clock::{Beats, Seconds};
use jam_draw::{Anchor, Canvas, Rect};
use jam_mixer::{Effect, Play, Sound};
use jam_sim::AudioCue;

const PREVIEW: &str = "/preview";
const PREVIEW_LENGTH: Seconds = Seconds(30.0);
const TEMPOS: std::ops::RangeInclusive<f64> = 40.0..=320.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SongRow {
    Play,
    Tempo,
    Octave,
    Shift,
    HalfBeat,
    Tap,
}

struct Tuning {
    draft: Draft,
    /// The part of the audio that is previewed.
    excerpt: [Seconds; 2],
    /// The stream time at which the audio's first frame would have played.
    origin: Seconds,
    shifted: Seconds,
    /// As places in the audio.
    taps: Vec<f64>,
}

enum State {
    Busy(Task<OwnSong>),
    Tuning(Tuning),
}

pub(super) struct SongPage {
    name: String,
    path: Option<String>,
    state: State,
}

impl Tuning {
    /// Changes the tempo about the beat nearest the place being heard, so that the clicks stay in step there.
    fn set_bpm(&mut self, bpm: f64, heard: Seconds) {
        let length = self.draft.beat_length();
        if TEMPOS.contains(&bpm) {
            self.draft.offset += length * ((heard - self.draft.offset).0 / length.0).round();
            self.draft.bpm = bpm;
        }
    }

    /// Taps are too rough to give a tempo that holds for minutes. Where they agree with a simple multiple of the
    /// tempo found, or with one of its subdivisions for the beat's place, that is taken instead.
    fn tap(&mut self, at: f64) {
        if self
            .taps
            .last()
            .is_some_and(|&last| !(0.15..2.0).contains(&(at - last)))
        {
            self.taps.clear();
        }
        self.taps.push(at);
        let count = self.taps.len() as f64;
        let (middle, mean) = ((count - 1.0) / 2.0, self.taps.iter().sum::<f64>() / count);
        let slope: f64 = self
            .taps
            .iter()
            .enumerate()
            .map(|(index, tap)| (index as f64 - middle) * (tap - mean))
            .sum();
        let tapped = 60.0 * (count.powi(3) - count) / 12.0 / slope;
        if count < 4.0 || !TEMPOS.contains(&tapped) {
            return;
        }
        let multiple = [1.0, 0.5, 2.0, 1.5, 2.0 / 3.0]
            .map(|ratio| self.draft.bpm * ratio)
            .into_iter()
            .find(|bpm| (bpm / tapped - 1.0).abs() < 0.04);
        let (sixteenth, bpm) = (self.draft.beat_length().0 / 4.0, multiple.unwrap_or(tapped));
        let mut place = mean + middle * 60.0 / bpm;
        if multiple.is_some() && self.draft.sure {
            place = self.draft.offset.0
                + ((place - self.draft.offset.0) / sixteenth).round() * sixteenth;
        }
        (self.draft.bpm, self.draft.offset, self.shifted) = (bpm, Seconds(place), Seconds(0.0));
    }
}

impl Shell {
    /// Starts to load a file. Returns false, having said why, if it cannot even be opened.
    pub fn begin_song(&mut self, file: SongFile) -> bool {
        let (name, path) = (
            file.path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            file.lasting_path(),
        );
        let job = open_song(file).map_err(|message| self.tell(message));
        job.map(|job| {
            self.song = Some(SongPage {
                name,
                path,
                state: State::Busy(Task::start(job)),
            })
        })
        .is_ok()
    }

    pub(super) fn update_song(&mut self) {
        let Some(page) = &mut self.song else { return };
        match &mut page.state {
            State::Busy(task) => match task.poll() {
                None => {}
                Some(Ok(OwnSong::Ready(song, info))) => {
                    self.orders
                        .push(Order::PlaySong(song, info, page.path.take()))
                }
                Some(Ok(OwnSong::Draft(draft))) => {
                    // A third of the way in, most songs have found their beat.
                    let length = draft.sound.length();
                    let from = (length / 3.0)
                        .min(length - PREVIEW_LENGTH)
                        .max(Seconds(0.0));
                    let excerpt = [from, length.min(from + PREVIEW_LENGTH)];
                    let [first, last] = excerpt.map(|time| time.to_frames().0 as usize);
                    self.audio.add_effect(
                        PREVIEW,
                        Effect::new(Sound::from_frames(
                            draft.sound.frames()[first..last].to_vec(),
                        )),
                    );
                    page.state = State::Tuning(Tuning {
                        draft,
                        excerpt,
                        origin: Seconds(f64::MIN),
                        shifted: Seconds(0.0),
                        taps: Vec::new(),
                    });
                }
                Some(Err(message)) => {
                    self.tell(message);
                    self.back();
                }
            },
            State::Tuning(tuning) => {
                let soonest = self.audio.soonest();
                let restarts = soonest > tuning.origin + tuning.excerpt[1];
                if restarts {
                    tuning.origin = soonest - tuning.excerpt[0];
                }
                let (first_beat, length) = (
                    tuning.origin + tuning.draft.offset,
                    tuning.draft.beat_length(),
                );
                if restarts {
                    self.sound(PREVIEW, Play::at(soonest).volume(0.5));
                }
                self.run_metronome(first_beat, length);
            }
        }
    }

    pub(super) fn song_items(&self) -> Vec<Item> {
        let Some(SongPage {
            state: State::Tuning(tuning),
            ..
        }) = &self.song
        else {
            return vec![button(Row::Back, "Cancel")];
        };
        let item = |row, label, widget| Item::new(Row::Song(row), label, widget);
        let taps = if tuning.taps.is_empty() {
            "four times or more".to_owned()
        } else {
            format!("taps: {}", tuning.taps.len())
        };
        vec![
            item(SongRow::Play, "Play to this song", Widget::Button),
            item(
                SongRow::Octave,
                "Halve or double",
                Widget::Choice(format!("{:.0} bpm", tuning.draft.bpm)),
            ),
            item(
                SongRow::Tempo,
                "Fine tempo",
                Widget::Choice(format!("{:.2} bpm", tuning.draft.bpm)),
            ),
            item(
                SongRow::Shift,
                "Shift the beat",
                Widget::Choice(format!("{:+.0} ms", tuning.shifted.to_millis())),
            ),
            item(
                SongRow::HalfBeat,
                "Shift by half a beat",
                Widget::Note("if it clicks off the beat".to_owned()),
            ),
            item(SongRow::Tap, "Tap the beat", Widget::Note(taps)),
            button(Row::Back, "Cancel"),
        ]
    }

    pub(super) fn touch_song(&mut self, row: SongRow, touch: Touch) {
        let Some(page) = &mut self.song else { return };
        let State::Tuning(tuning) = &mut page.state else {
            return;
        };
        let (bpm, heard) = (tuning.draft.bpm, self.now - tuning.origin);
        match (row, touch) {
            (SongRow::Octave, Touch::Step(step)) => tuning.set_bpm(bpm * 2_f64.powi(step), heard),
            (SongRow::Tempo, Touch::Step(step)) => {
                tuning.set_bpm(((bpm * 20.0).round() + f64::from(step)) / 20.0, heard)
            }
            (SongRow::Shift, Touch::Step(step)) => {
                tuning.shifted += Seconds(0.01) * step.into();
                tuning.draft.offset += Seconds(0.01) * step.into();
            }
            (SongRow::HalfBeat, Touch::Confirm(_)) => {
                tuning.draft.offset += tuning.draft.beat_length() / 2.0
            }
            (SongRow::Tap, Touch::Confirm(at)) => tuning.tap((at - tuning.origin).0),
            (SongRow::Play, Touch::Confirm(_)) => match tuning.draft.finish() {
                Ok(job) => {
                    page.state = State::Busy(Task::start(job));
                    self.audio.send(AudioCue::SilenceStream);
                }
                Err(message) => self.tell(message),
            },
            _ => {}
        }
    }

    pub(super) fn draw_song(&self, canvas: &mut Canvas, area: Rect) {
        let (theme, Some(page)) = (self.info.theme, &self.song) else {
            return;
        };
        let (top, width) = (Anchor::Top.of(area), area.size().x);
        canvas
            .text(top + vec2(0.0, 12.0), &page.name)
            .size(27.0)
            .fit(width)
            .color(theme.text);
        let advice = match &page.state {
            State::Busy(task) => {
                super::overlay::progress_bar(
                    canvas,
                    top + vec2(0.0, 124.0),
                    task.progress,
                    theme.text,
                    theme.accent,
                );
                "Listening for the beat…"
            }
            State::Tuning(tuning) => {
                let heard = self.now + self.picture_offset() - tuning.origin - tuning.draft.offset;
                let beat = Beats(heard.0 / tuning.draft.beat_length().0);
                for lamp in 0..4 {
                    let lit = if beat.0.rem_euclid(4.0) as i32 == lamp {
                        0.3 + 0.7 * beat.pulse()
                    } else {
                        0.0
                    };
                    canvas
                        .circle(
                            top + vec2((lamp as f32 - 1.5) * 60.0, 128.0),
                            12.0 + 9.0 * lit,
                        )
                        .color(theme.text.alpha(0.2).mix(theme.accent, 2.0 * lit));
                }
                match tuning.draft.sure {
                    true => {
                        "If the click sits on the beat, you are ready. If not, put it right below."
                    }
                    false => {
                        "The beat is faint or unsteady, so this is a guess. Check it against the click."
                    }
                }
            }
        };
        canvas
            .text(top + vec2(0.0, 68.0), advice)
            .size(21.0)
            .wrap(width - 60.0)
            .color(theme.text.alpha(0.85));
    }
}
