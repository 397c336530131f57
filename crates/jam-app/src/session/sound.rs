//! Passing the rules' cues to the mixer, and letting it join them after a jump in time.

use super::Session;
use jam_clock::Seconds;
use jam_mixer::{AudioCue, Play};

impl Session {
    /// Gives the mixer a cue of the rules, unless it is to join them later.
    pub(super) fn send_audio(&mut self, cue: AudioCue) {
        let Some(cue) = self.for_mixer(cue) else {
            return;
        };
        self.heard.push(self.game.context().time(), cue.clone());
        if self.late_audio.is_none() && !self.is_seeking() {
            self.send_to_mixer(cue);
        }
    }

    pub(super) fn weed_heard(&mut self) {
        let voice_limit = |name: &str| self.catalogue.effects.voice_limit(name);
        self.heard.weed(self.game.context().time(), voice_limit);
    }

    /// Has the mixer forget all, and take up what the rules have asked for that is still to be
    /// heard. Game time is left standing still.
    pub(super) fn restart_audio(&mut self) {
        if self.late_audio.is_none() {
            // The mixer would move a glide that it gets late to the present.
            self.stand_still_at(Seconds(0.0));
            self.shell
                .audio
                .send(AudioCue::StartOver(self.transport.speed));
            for cue in self.still_heard(self.time) {
                // If the sound has come late, it is only now known which effects are broken.
                if let Some(cue) = self.for_mixer(cue) {
                    self.send_to_mixer(cue);
                }
            }
        }
        self.stand_still_at(self.time);
    }

    /// The effects that loop or have yet to start, for a recording that begins now.
    pub(super) fn sounds_under_way(&self) -> Vec<(String, Play)> {
        let now = self.game.context().time();
        let mut sounds = Vec::new();
        for cue in self.still_heard(now) {
            if let AudioCue::Play(name, play) = cue
                && (play.time() >= now || self.catalogue.effects.is_looping(&name))
            {
                sounds.push((name, play));
            }
        }
        sounds
    }

    fn still_heard(&self, time: Seconds) -> Vec<AudioCue> {
        let voice_limit = |name: &str| self.catalogue.effects.voice_limit(name);
        self.heard.clone().still_heard(time, voice_limit)
    }

    fn send_to_mixer(&mut self, mut cue: AudioCue) {
        if let AudioCue::SetTimeline(timeline) = &mut cue {
            self.name_replays_song(timeline);
        }
        self.shell.audio.send(cue);
    }

    /// A cue of the rules as the mixer needs it. An effect whose file is broken is reported, and
    /// its cue is dropped unless the mixer has an earlier version.
    fn for_mixer(&mut self, mut cue: AudioCue) -> Option<AudioCue> {
        let (AudioCue::Play(name, _)
        | AudioCue::Adjust(name, _)
        | AudioCue::Stop(name, _)
        | AudioCue::SkipTurns(name, _)) = &mut cue
        else {
            return Some(cue);
        };
        *name = self.catalogue.effects.find(name).ok()?.to_owned();
        if let Some(fault) = self.shell.broken_effects.get(name) {
            self.shell.report(fault.clone());
        }
        let may_come = self.late_audio.is_some();
        (may_come || self.shell.loaded_effects.contains(name)).then_some(cue)
    }
}
