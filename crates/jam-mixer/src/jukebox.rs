//! Mixer calls as plain data, so that they can come from rules that own no audio, or cross to another thread.

use crate::{Mixer, MixerError, Play, Playback, Song, Volume};
use jam_clock::{Seconds, TempoMap, Transport};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One call on a [`Mixer`]. Each variant has the arguments of the method of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AudioCue {
    Play(String, Play),
    Adjust(String, Play),
    Stop(String, Seconds),
    CancelScheduled,
    SilenceStream,
    PlaySong(String, Box<Playback>),
    StopSong(Seconds, Seconds),
    Retime(Box<TempoMap>),
    FadeLayer(String, f32, Seconds, Seconds),
    SetVolume(Volume, f32),
    SetTransport(Transport),
}

/// A mixer and its songs by name: what [`AudioCue`]s are played on.
#[derive(Debug)]
pub struct Jukebox {
    mixer: Mixer,
    songs: BTreeMap<String, Song>,
}

impl Jukebox {
    /// A jukebox with no song.
    pub fn new(mixer: Mixer) -> Self {
        Self {
            mixer,
            songs: BTreeMap::new(),
        }
    }

    /// The mixer, to add effects to.
    pub fn mixer(&mut self) -> &mut Mixer {
        &mut self.mixer
    }

    /// Adds a song, or replaces the one of that name.
    pub fn add_song(&mut self, name: impl Into<String>, song: Song) {
        self.songs.insert(name.into(), song);
    }

    /// Makes the call. A song whose audio is missing plays as silence, as it must in a replay.
    pub fn apply(&mut self, cue: AudioCue) -> Result<(), MixerError> {
        let mixer = &mut self.mixer;
        match cue {
            AudioCue::Play(name, play) => mixer.play(&name, play)?,
            AudioCue::Adjust(name, play) => mixer.adjust(&name, play)?,
            AudioCue::Stop(name, time) => mixer.stop(&name, time)?,
            AudioCue::CancelScheduled => mixer.cancel_scheduled(),
            AudioCue::SilenceStream => mixer.silence_stream(),
            AudioCue::PlaySong(name, playback) => match self.songs.get(&name) {
                Some(song) => mixer.play_song(song, *playback),
                None => mixer.stop_song(playback.map.start(), playback.cross_fade),
            },
            AudioCue::StopSong(time, fade) => mixer.stop_song(time, fade),
            AudioCue::Retime(map) => mixer.retime(*map),
            AudioCue::FadeLayer(name, gain, time, fade) => {
                mixer.fade_layer(&name, gain, time, fade)?
            }
            AudioCue::SetVolume(volume, gain) => mixer.set_volume(volume, gain),
            AudioCue::SetTransport(transport) => mixer.set_transport(transport),
        }
        Ok(())
    }
}
