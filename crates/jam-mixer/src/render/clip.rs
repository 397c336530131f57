//! From a performance's passes to *clips*: pieces of audio, laid out in song frames as on a DAW's
//! track. Clips overlap where a pickup, a tail or a cross-fade does.
//!
//! ```text
//! verse    /pickup|==========|tail\
//! verse                /pickup|======\           left early: a short fade ends on the cut
//! chorus                            /|==========|tail\
//! ```
//!
//! Every cut in mid-audio gets a fade of 5 ms that *ends* on the boundary, on both sides. The
//! incoming side fades in on the audio before its first beat, so that beat is played whole.

use crate::command::{MIN_RAMP, to_frames};
use crate::song::{SectionAudio, SongData};
use jam_clock::form::{Pass, Section};
use jam_clock::{Frames, Seconds, TempoMap};
use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

/// Stands for "no end", and is far enough from overflow to be added to.
const FAR: i64 = 1 << 52;
/// A section is rarely a whole number of frames, so a pass can be this much longer than a file that
/// fits it. The file's last frame is then held.
pub(crate) const ROUNDING_SLACK: i64 = 2;

/// One section's layers, heard for a stretch of song frames.
#[derive(Clone, Debug)]
pub(crate) struct Clip {
    pub section: usize,
    /// `song frame = recording frame + shift`.
    pub shift: i64,
    pub frames: Range<i64>,
    /// The frame at which the section ends, if this clip plays it to there.
    pub section_end: Option<i64>,
    /// Whether the first and the last 5 ms of `frames` are faded.
    fades_in: bool,
    fades_out: bool,
    /// The cross-fades that bring it in and take it out.
    cross_in: Option<Range<i64>>,
    cross_out: Option<Range<i64>>,
}

impl Clip {
    /// Whether its gain is 1 all through `frames`.
    pub fn is_level(&self, frames: &Range<i64>) -> bool {
        let is_in = !self.fades_in || frames.start >= self.frames.start + MIN_RAMP;
        let is_not_out = !self.fades_out || frames.end <= self.frames.end - MIN_RAMP;
        let has_crossed = self
            .cross_in
            .as_ref()
            .is_none_or(|fade| frames.start >= fade.end);
        let is_not_crossing = self
            .cross_out
            .as_ref()
            .is_none_or(|fade| frames.end <= fade.start);
        is_in && is_not_out && has_crossed && is_not_crossing
    }

    /// Its gain at a song frame. The short fades are straight, so that two sides with the same
    /// audio add up to it. Cross-fades are a quarter of a sine, which keeps the power of different
    /// audio.
    pub fn gain_at(&self, frame: i64) -> f32 {
        let mut gain = 1.0;
        if self.fades_in {
            gain *= share(frame, &(self.frames.start..self.frames.start + MIN_RAMP));
        }
        if self.fades_out {
            gain *= 1.0 - share(frame, &(self.frames.end - MIN_RAMP..self.frames.end));
        }
        if let Some(fade) = &self.cross_in {
            gain *= (share(frame, fade) * FRAC_PI_2).sin();
        }
        if let Some(fade) = &self.cross_out {
            gain *= ((1.0 - share(frame, fade)) * FRAC_PI_2).sin();
        }
        gain
    }
}

/// How far `frame` is through `frames`, from 0 to 1.
fn share(frame: i64, frames: &Range<i64>) -> f32 {
    let done = (frame - frames.start) as f32 / (frames.end - frames.start).max(1) as f32;
    done.clamp(0.0, 1.0)
}

fn in_frames(times: &Range<Seconds>) -> Range<i64> {
    to_frames(times.start)..to_frames(times.end)
}

/// A pass, with what is needed to lay out its audio.
#[derive(Clone)]
pub(super) struct PlacedPass<'a> {
    pub pass: Pass,
    section: &'a Section,
    pub audio: &'a SectionAudio,
    /// Its song frames.
    pub frames: Range<i64>,
    pub shift: i64,
}

impl<'a> PlacedPass<'a> {
    /// The passes of a performance, from the one at song frame `frame` on.
    pub fn all_from(
        song: &'a SongData,
        map: &'a TempoMap,
        frame: i64,
    ) -> impl Iterator<Item = Self> {
        let beat = map.beat_at_song_time(Frames(frame).to_seconds());
        map.passes(beat).map(move |pass| {
            let section = &map.form().sections[pass.section];
            let audio = &song.sections[pass.section];
            Self {
                frames: in_frames(&pass.song_times),
                shift: audio.shift_for(section, pass.origin),
                pass,
                section,
                audio,
            }
        })
    }

    /// Whether it opens the song with the start of its files, which then play from their first frame.
    pub fn opens_files(&self) -> bool {
        self.pass.is_first && self.shift == 0
    }

    /// Whether `next` must follow with no fade: because it is the very audio that comes next in the
    /// same files, or because it is the loop of a song without sections, which is made to fit.
    fn runs_into(&self, next: &Self) -> bool {
        let same_files = self.audio.stems == next.audio.stems;
        let plays_on = same_files && self.shift == next.shift;
        let loops = self.section.name.is_none() && self.pass.is_complete && next.pass.from.0 == 0.0;
        (plays_on || loops) && self.pass.fade_out.is_none()
    }

    /// Its clip, between the passes before and after it.
    fn clip(&self, previous: Option<&Self>, next: Option<&Self>) -> Clip {
        let mut clip = Clip {
            section: self.pass.section,
            shift: self.shift,
            frames: self.frames.clone(),
            section_end: self.pass.is_complete.then_some(self.frames.end),
            fades_in: false,
            fades_out: false,
            cross_in: self.pass.fade_in.as_ref().map(in_frames),
            cross_out: self.pass.fade_out.as_ref().map(in_frames),
        };

        if self.opens_files() {
            clip.frames.start = -FAR;
        } else if !previous.is_some_and(|previous| previous.runs_into(self)) {
            if self.pass.has_pickup {
                clip.frames.start -= to_frames(self.section.pickup_duration());
            }
            clip.frames.start -= MIN_RAMP;
            clip.fades_in = true;
        }

        let runs_on = next.is_some_and(|next| self.runs_into(next));
        let plays_on = runs_on && next.is_some_and(|next| next.shift == self.shift);
        if plays_on {
            clip.section_end = None;
        } else if clip.cross_out.is_some() || self.pass.is_complete {
            // Under a cross-fade it plays on as if it had not been left.
            self.play_to_section_end(&mut clip, self.pass.origin, runs_on);
        } else {
            clip.fades_out = true;
        }
        clip
    }

    /// Makes `clip` last to the end of the lap whose beat 0 is at `origin`, and through its tail.
    fn play_to_section_end(&self, clip: &mut Clip, origin: Seconds, loops_as_made: bool) {
        let Some(duration) = self.section.duration() else {
            clip.frames.end = FAR;
            return;
        };
        let section_end = *clip.section_end.get_or_insert(to_frames(origin + duration));
        clip.frames.end = section_end + self.audio.tail;
        let is_cut_from_more = self.audio.end + clip.shift > clip.frames.end + ROUNDING_SLACK;
        clip.fades_out = is_cut_from_more && (!loops_as_made || self.audio.tail > 0);
    }

    /// The laps that a repeating section goes on to play while it is being faded out.
    fn laps_under_cross_fade(&self, first: Clip) -> impl Iterator<Item = Clip> {
        let lap = self.section.loop_length().and(self.section.duration());
        let lap_and_fade = lap.zip(first.cross_out.clone());
        (1..).map_while(move |count: i32| {
            let (lap, fade) = lap_and_fade.clone()?;
            let origin = self.pass.origin + lap * f64::from(count);
            let start = to_frames(origin);
            let is_whole_song = self.section.name.is_none();
            let mut clip = Clip {
                shift: self.audio.shift_for(self.section, origin),
                frames: if is_whole_song {
                    start..start
                } else {
                    start - MIN_RAMP..start
                },
                section_end: None,
                fades_in: !is_whole_song,
                ..first.clone()
            };
            self.play_to_section_end(&mut clip, origin, is_whole_song);
            (start < fade.end).then_some(clip)
        })
    }
}

/// Calls `found` with each clip that can be heard within the song frames `window`, oldest first.
pub(crate) fn for_each_clip(
    song: &SongData,
    map: &TempoMap,
    window: &Range<i64>,
    mut found: impl FnMut(Clip),
) {
    let mut offer = |mut clip: Clip| {
        if let Some(fade) = clip
            .cross_out
            .as_ref()
            .filter(|fade| fade.end < clip.frames.end)
        {
            clip.frames.end = fade.end;
            clip.fades_out = false;
        }
        if clip.frames.start < window.end && window.start < clip.frames.end {
            found(clip);
        }
    };

    let overhang = song.longest_tail + to_frames(map.longest_cross_fade());
    // One frame more makes sure of the pass before the first that is heard.
    let from = window.start - overhang - 1;
    let first = PlacedPass::all_from(song, map, from).next();
    let from = first.map_or(from, |first| from.min(first.frames.start - 1));
    let mut passes = PlacedPass::all_from(song, map, from).peekable();
    let mut previous = None;
    while let Some(pass) = passes.next() {
        if pass.frames.start - song.longest_pickup - MIN_RAMP >= window.end && previous.is_some() {
            break;
        }
        let clip = pass.clip(previous.as_ref(), passes.peek());
        offer(clip.clone());
        for lap in pass.laps_under_cross_fade(clip) {
            offer(lap);
        }
        previous = Some(pass);
    }

    for pickup in map.abandoned_pickups() {
        let section = &map.form().sections[pickup.section];
        let start = to_frames(pickup.song_time) - to_frames(section.pickup_duration());
        offer(Clip {
            section: pickup.section,
            shift: song.sections[pickup.section].shift_for(section, pickup.song_time),
            frames: start - MIN_RAMP..to_frames(pickup.until),
            section_end: None,
            fades_in: true,
            fades_out: true,
            cross_in: None,
            cross_out: None,
        });
    }
}
