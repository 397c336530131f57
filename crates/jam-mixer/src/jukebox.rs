//! Mixer calls as plain data, so that they can come from rules that own no audio, or be sent to
//! another thread.

use crate::timeline::PerformanceId;
use crate::{
    Adjustment, Glide, Mix, Mixer, MixerError, Play, Playback, Song, Timeline, Voice, Volume,
};
use jam_clock::{Seconds, TempoMap, Transport};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One call on a [`Mixer`], which a [`Jukebox`] can make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AudioCue {
    /// Plays an effect, as [`Mixer::play`] does.
    Play(
        /// The effect's name.
        String,
        /// When and how to play it.
        Play,
    ),
    /// Changes an effect that is playing, as [`Mixer::adjust`] does.
    Adjust(
        /// The effect's name.
        String,
        /// When to change it, and its new volume, pan and pitch.
        Play,
    ),
    /// Fades out every voice of an effect, as [`Mixer::stop`] does.
    Stop(
        /// The effect's name.
        String,
        /// When to stop it.
        Seconds,
    ),
    /// Forgets the effects that have not started, as [`Mixer::cancel_scheduled`] does.
    CancelScheduled,
    /// Stops the effects in stream time, as [`Mixer::silence_stream`] does.
    SilenceStream,
    /// Plays a song in place of the current one, as [`Mixer::play_song`] does.
    PlaySong(
        /// The name that was given to [`Jukebox::add_song`].
        String,
        /// When and how to play it.
        Box<Playback>,
    ),
    /// Fades the current song out, as [`Mixer::stop_song`] does.
    StopSong(
        /// When the fade starts.
        Seconds,
        /// How long it lasts.
        Seconds,
    ),
    /// Changes the current song's speed, as [`Mixer::retime`] does.
    Retime(
        /// The song's tempo map, with the change planned in it.
        Box<TempoMap>,
    ),
    /// Fades a layer of the current song, as [`Mixer::fade_layer`] does.
    FadeLayer(
        /// The layer's name.
        String,
        /// The gain to fade to.
        f32,
        /// When the fade starts.
        Seconds,
        /// How long it lasts.
        Seconds,
    ),
    /// Sets a volume, as [`Mixer::set_volume`] does.
    SetVolume(
        /// Which volume.
        Volume,
        /// Its new gain.
        f32,
    ),
    /// Pauses, resumes or seeks, as [`Mixer::set_transport`] does.
    SetTransport(
        /// The new mapping from stream time to game time.
        Transport,
    ),
    /// Replaces all the music. This is the only cue that the rules give for it.
    SetTimeline(
        /// The music, with its songs named as they were for [`Jukebox::add_song`].
        Box<Timeline>,
    ),
    /// Changes or stops one voice, as [`Mixer::adjust_voice`] does.
    AdjustVoice(
        /// Its handle.
        Voice,
        /// What to change, and when.
        Adjustment,
    ),
    /// Moves the listener, as [`Mixer::set_listener`] does.
    SetListener(
        /// The new place.
        [f32; 2],
        /// When to move.
        Seconds,
    ),
    /// Sets a parameter. It asks for no section, since the rules do that through the timeline.
    SetParameter(
        /// The parameter's name.
        String,
        /// Its new value, and when.
        Glide,
    ),
    /// Replaces the buses, as [`Mixer::set_mix`] does.
    SetMix(
        /// The new buses.
        Box<Mix>,
    ),
    /// Sets the volume of a layer, by its name, in one performance of the timeline.
    #[doc(hidden)]
    SetLayerVolume(PerformanceId, String, Glide),
    /// Stands for so many plays of an effect that a replay skips, so that a group keeps its turn.
    #[doc(hidden)]
    SkipTurns(String, u64),
    /// Forgets all that was asked for in game time, so that the game can go on from any other time.
    /// Pause first. From now on the game runs so many times as fast, with the pitch held: the times
    /// of all cues but the transport are divided by this.
    #[doc(hidden)]
    StartOver(f64),
}

impl AudioCue {
    /// Makes it fit a game that runs `rate` times as fast.
    fn hasten(&mut self, rate: f64) {
        match self {
            Self::Play(_, play) | Self::Adjust(_, play) if !play.on_stream => {
                play.start.hasten(rate);
            }
            Self::AdjustVoice(_, adjustment) => adjustment.hasten(rate),
            Self::Stop(_, time) | Self::SetListener(_, time) => *time = *time / rate,
            Self::SetTimeline(timeline) => timeline.hasten(rate),
            Self::SetParameter(_, glide) | Self::SetLayerVolume(_, _, glide) => glide.hasten(rate),
            // The rules give no other cue that has a time.
            _ => {}
        }
    }
}

/// Carries out [`AudioCue`]s. It holds a mixer, and the songs that cues can name.
#[derive(Debug)]
pub struct Jukebox {
    mixer: Mixer,
    songs: BTreeMap<String, Song>,
    /// The latest value of each parameter that was set before any song that declares it was added.
    early_parameters: BTreeMap<String, Glide>,
    /// See [`AudioCue::StartOver`].
    rate: f64,
}

impl Jukebox {
    /// A jukebox with no song.
    pub fn new(mixer: Mixer) -> Self {
        Self {
            mixer,
            songs: BTreeMap::new(),
            early_parameters: BTreeMap::new(),
            rate: 1.0,
        }
    }

    /// The mixer, to add effects to.
    pub fn mixer(&mut self) -> &mut Mixer {
        &mut self.mixer
    }

    /// Adds a song, or replaces the one of that name.
    pub fn add_song(&mut self, name: impl Into<String>, song: Song) {
        let name = name.into();
        self.songs.insert(name.clone(), song);
        self.mixer.bind_late_song(&name, &self.songs);
        for (name, glide) in std::mem::take(&mut self.early_parameters) {
            // One that this song does not declare either goes on waiting.
            let _ = self.carry_out(AudioCue::SetParameter(name, glide));
        }
    }

    /// The numbers of the streamed songs that it holds, and of those among them that are playing.
    #[doc(hidden)]
    pub fn stream_numbers(&self) -> (Vec<u64>, Vec<u64>) {
        let playing = self
            .mixer
            .songs_latest_first()
            .filter_map(Song::stream_number);
        let playing: Vec<u64> = playing.collect();
        let held = self.songs.values().filter_map(Song::stream_number);
        (held.chain(playing.iter().copied()).collect(), playing)
    }

    /// Forgets a song. If it is playing, it plays on.
    pub fn remove_song(&mut self, name: &str) {
        self.songs.remove(name);
    }

    /// Makes the call on the mixer. A song that was never added plays as silence, because a replay
    /// may name a song whose audio is missing.
    pub fn apply(&mut self, mut cue: AudioCue) -> Result<(), MixerError> {
        if self.rate != 1.0 {
            cue.hasten(self.rate);
        }
        self.carry_out(cue)
    }

    fn carry_out(&mut self, cue: AudioCue) -> Result<(), MixerError> {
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
            AudioCue::SetTimeline(timeline) => mixer.set_timeline(*timeline, &self.songs),
            AudioCue::AdjustVoice(voice, adjustment) => mixer.adjust_voice(voice, adjustment),
            AudioCue::SetListener(place, time) => mixer.set_listener(place, time),
            AudioCue::SetParameter(name, glide) => {
                let result = mixer.glide_parameter(&name, glide, self.songs.values());
                if result.is_err() {
                    self.early_parameters.insert(name, glide);
                }
                result?
            }
            AudioCue::SetMix(mix) => mixer.set_mix(*mix)?,
            AudioCue::SetLayerVolume(id, name, glide) => {
                mixer.set_layer_volume_in(id, &name, glide)
            }
            AudioCue::SkipTurns(name, count) => mixer.skip_turns(&name, count)?,
            AudioCue::StartOver(rate) => {
                mixer.start_over();
                self.early_parameters.clear();
                self.rate = rate;
            }
        }
        Ok(())
    }
}
