//! Finishing a manifest's plan, once the length of its audio is known.

use super::charts::unplayed_notes;
use super::{LeftToAudio, Manifest, map_of};
use crate::SongPlan;
use crate::load::LoadError;
use jam_clock::form::Section;
use jam_clock::{Beats, Seconds};

/// A song that plays once goes on this long after its last note, so that it can still be judged.
const AFTER_LAST_NOTE: Seconds = Seconds(0.25);

impl Manifest {
    /// The song's plan, once it is known that the longest of the layers' own files ends at `end`.
    pub(crate) fn plan_ending_at(&self, end: Seconds) -> Result<SongPlan, LoadError> {
        self.check_regions_start_before(end)?;
        let mut form = self.plan.map.form().clone();
        let fail = |cause: String| LoadError::new(format!("{}: {cause}", self.name));
        let section = &mut form.sections[0];
        let last_beat = section.beat_at(end - section.offset);
        match self.left_to_audio {
            LeftToAudio::Nothing => return Ok(self.plan.clone()),
            LeftToAudio::End => section.end_at(last_beat.max(self.end_of_notes(section))),
            LeftToAudio::Loop if section.offset >= end => {
                return Err(fail(format!(
                    "offset_ms lies past the end of the audio, at {:.0} ms.",
                    end.to_millis()
                )));
            }
            LeftToAudio::Loop => {
                let length = loop_length(section, last_beat);
                if self.charts.timed_by.is_some() {
                    section.forget_changes_from(length);
                }
                section
                    .set_length(length)
                    .map_err(|error| fail(error.to_string()))?;
            }
        }

        let length = section.length().unwrap_or(last_beat);
        section
            .markers
            .retain(|marker| marker.beat < length || !self.charts.markers.contains(marker));
        if let Some(marker) = section.markers.iter().find(|marker| marker.beat >= length) {
            return Err(fail(format!(
                "marker {:?} lies past the end of the audio.",
                marker.name
            )));
        }
        Ok(SongPlan {
            map: map_of(&self.name, form)?,
            ..self.plan.clone()
        })
    }

    /// How the song differs from what its charts say, when it is played to its finished `plan`.
    pub(crate) fn warnings_for(&self, plan: &SongPlan) -> Vec<String> {
        let unplayed = unplayed_notes(&plan.chart, &plan.map.form().sections);
        let unplayed = unplayed
            .iter()
            .map(|warning| format!("{}: {warning}", self.name));
        self.charts
            .warnings
            .iter()
            .cloned()
            .chain(unplayed)
            .collect()
    }

    fn check_regions_start_before(&self, end: Seconds) -> Result<(), LoadError> {
        for (section, source) in self.plan.map.form().sections.iter().zip(&self.sections) {
            if source.is_region && section.offset >= end {
                return Err(LoadError::new(format!(
                    "{}:{}: section {:?} starts after the layers' files end, at {:.1} s. Check its from_bar.",
                    self.name,
                    source.line,
                    section.name.as_deref().unwrap_or_default(),
                    end.0
                )));
            }
        }
        Ok(())
    }

    /// The first beat at which a song with one `section` may end, for all its notes to be played.
    fn end_of_notes(&self, section: &Section) -> Beats {
        let notes = self.plan.tracks().iter().flat_map(|track| track.notes());
        let last = notes.map(|note| note.end()).reduce(Beats::max);
        last.map_or(Beats(0.0), |beat| {
            section.beat_at(section.seconds_at(beat) + AFTER_LAST_NOTE)
        })
    }
}

/// The whole number of beats, or else of bars, that is nearest to the audio's length.
fn loop_length(section: &Section, last_beat: Beats) -> Beats {
    if section.has_regular_bars() {
        Beats(last_beat.0.round().max(1.0))
    } else {
        section
            .nearest_bar_line(last_beat)
            .max(section.start_of_bar(2))
    }
}
