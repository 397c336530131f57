//! The mixer's calls for parameters and layers' volumes.

use super::automation::{Automation, PlannedGlide};
use super::{Mixer, MixerError};
use crate::bounds::Bounds;
use crate::glide::GlideStart;
use crate::timeline::{Moment, PerformanceId};
use crate::{Glide, Parameter, Song};
use jam_clock::Seconds;

/// Parameters. A name means the same in the mix and in every song, and keeps its value from one
/// song to the next.
impl Mixer {
    /// Sets a parameter that the mix or a song on the timeline declares. If that makes it ask for
    /// another section, the current song goes there as its transitions say.
    pub fn set_parameter(&mut self, name: &str, glide: Glide) -> Result<(), MixerError> {
        let before = self.parameters.get(name).map(Automation::final_value);
        self.glide_parameter(name, glide, [])?;

        let song = self.current_song().map(Song::plan);
        let wanted = song.and_then(|plan| plan.section_after(name, before, glide.value));
        if let Some(section) = wanted.map(str::to_owned) {
            let start = self.start_of(glide).time;
            // This fails only if the song is about to end.
            let _ = self.edit_song(|map, jump| {
                let jump = jump.not_before(map.beat_at(start));
                map.go_to(&section, jump)
            });
        }
        Ok(())
    }

    /// The same, for a caller that looks after the sections itself. The parameter may also be one
    /// of `other_songs`.
    #[doc(hidden)]
    pub fn glide_parameter<'a>(
        &mut self,
        name: &str,
        glide: Glide,
        other_songs: impl IntoIterator<Item = &'a Song>,
    ) -> Result<(), MixerError> {
        let mut declared: Vec<&Parameter> = Vec::new();
        declared.extend(self.songs_latest_first().flat_map(Song::parameters));
        declared.extend(self.buses.mix.parameters());
        for song in other_songs {
            declared.extend(song.parameters());
        }
        let Some(parameter) = declared.iter().find(|other| other.name == name) else {
            let known = declared.iter().map(|parameter| parameter.name());
            return Err(MixerError::unknown("parameter", name, known));
        };

        let default = parameter.default;
        let planned = self.plan(glide, parameter.glide);
        let automation = self.parameters.entry(name.to_owned());
        automation.or_insert(Automation::new(default)).add(planned);
        self.send_score();
        Ok(())
    }

    /// Sets the volume of one of the current song's layers. It multiplies the layer's volume in the
    /// manifest, and stays as it is when the layer fades out and in.
    pub fn set_layer_volume(&mut self, name: &str, glide: Glide) -> Result<(), MixerError> {
        self.find_layer(name)?;
        if let Some(id) = self.current().map(|performance| performance.id) {
            self.set_layer_volume_in(id, name, glide);
        }
        Ok(())
    }

    /// The same in a performance that may not have reached the mixer yet.
    pub(crate) fn set_layer_volume_in(&mut self, id: PerformanceId, name: &str, mut glide: Glide) {
        glide.value = Bounds::GAIN.clamp(glide.value);
        let planned = self.plan(glide, Parameter::DEFAULT_GLIDE);
        let automation = self.layer_volumes.entry((id, name.to_owned()));
        automation.or_insert(Automation::new(1.0)).add(planned);
        self.send_score();
    }

    fn plan(&self, glide: Glide, default_length: Seconds) -> PlannedGlide {
        PlannedGlide {
            at: self.start_of(glide),
            value: glide.value,
            length: glide.length.unwrap_or(default_length),
        }
    }

    /// A glide that is late starts now, and takes its whole length.
    fn start_of(&self, glide: Glide) -> Moment {
        let moment = match glide.start {
            GlideStart::Beat(beat) => self.moment_of(beat),
            GlideStart::Moment(moment) => moment,
        };
        let now = self.mixed_until();
        if moment.time >= now {
            moment
        } else {
            Moment::at(now)
        }
    }
}
