//! What the rules have asked of the mixer, for when that has to join them: after a seek, or when the
//! sound comes late.
//!
//! The mixer can start anywhere, but it has room for only so many commands. So it gets just those
//! that can still be heard: the latest timeline and glides, the sounds that may still be ringing or
//! looping, and whatever is scheduled for later.

use jam_clock::Seconds;
use jam_mixer::{Adjustment, AudioCue, Play, Voice};
use std::collections::{BTreeMap, BTreeSet};

/// How many glides of one value are kept. One that is set in every tick lags behind, and this many
/// bring it to where it was.
const KEPT_GLIDES: u32 = 512;
const WEED_EVERY: Seconds = Seconds(10.0);

#[derive(Clone, Default)]
pub(super) struct SkippedAudio {
    timeline: Option<AudioCue>,
    /// The other cues, each with the game time at which the rules gave it.
    cues: Vec<(Seconds, AudioCue)>,
    weeded_at: Seconds,
}

impl SkippedAudio {
    pub fn push(&mut self, time: Seconds, cue: AudioCue) {
        match cue {
            AudioCue::SetTimeline(_) => self.timeline = Some(cue),
            _ => self.cues.push((time, cue)),
        }
    }

    /// Now and then drops the cues that no longer matter at `time`, so that they do not pile up.
    pub fn weed(&mut self, time: Seconds, voice_limit: impl Fn(&str) -> u32) {
        if time > self.weeded_at + WEED_EVERY {
            for cue in std::mem::take(self).still_heard(time, voice_limit) {
                self.push(time, cue);
            }
            self.weeded_at = time;
        }
    }

    /// The cues that still matter at game time `end`, in order. `voice_limit` says how many voices
    /// of an effect can sound at once.
    pub fn still_heard(self, end: Seconds, voice_limit: impl Fn(&str) -> u32) -> Vec<AudioCue> {
        let mut later = LaterCues::new(end);
        let cues = self.cues.iter().rev();
        let mut verdicts: Vec<bool> = cues
            .map(|(given_at, cue)| later.leave_room_for(cue, *given_at, &voice_limit))
            .collect();
        verdicts.reverse();

        let mut kept = Vec::from_iter(self.timeline);
        let mut voices = BTreeSet::new();
        // A group must pick the same sounds as if none had been left out.
        let mut skipped_turns: BTreeMap<String, u64> = BTreeMap::new();
        let skip = |(name, turns)| AudioCue::SkipTurns(name, turns);
        for ((_, cue), matters) in self.cues.into_iter().zip(verdicts) {
            match &cue {
                AudioCue::Play(name, play) if matters => {
                    kept.extend(skipped_turns.remove_entry(name).map(skip));
                    voices.extend(play.voice());
                }
                AudioCue::Play(name, _) => *skipped_turns.entry(name.clone()).or_default() += 1,
                AudioCue::SkipTurns(name, turns) => {
                    *skipped_turns.entry(name.clone()).or_default() += turns;
                    continue;
                }
                AudioCue::AdjustVoice(voice, _) if !voices.contains(voice) => continue,
                _ => {}
            }
            if matters {
                kept.push(cue);
            }
        }
        kept.extend(skipped_turns.into_iter().map(skip));
        kept
    }
}

/// What is known on the way back from the last cue to the first.
struct LaterCues<'a> {
    end: Seconds,
    /// Sounds that were scheduled for after this have been cancelled.
    cancelled_after: Seconds,
    effects: BTreeMap<&'a str, LaterOfEffect>,
    /// The adjustments of each voice that are kept.
    adjustments: BTreeMap<Voice, Vec<Adjustment>>,
    /// How many glides there are of each parameter, and of each layer in a performance.
    glides: BTreeMap<(Option<u64>, &'a str), u32>,
    has_listener: bool,
}

#[derive(Default)]
struct LaterOfEffect {
    /// How many voices start later, but before the end of the skip.
    voices: u32,
    is_adjusted: bool,
    stopped_at: Option<Seconds>,
}

impl<'a> LaterCues<'a> {
    fn new(end: Seconds) -> Self {
        Self {
            end,
            cancelled_after: Seconds(f64::INFINITY),
            effects: BTreeMap::new(),
            adjustments: BTreeMap::new(),
            glides: BTreeMap::new(),
            has_listener: false,
        }
    }

    /// Whether `cue`, which comes before all so far, can still be heard. It is noted too.
    fn leave_room_for(
        &mut self,
        cue: &'a AudioCue,
        given_at: Seconds,
        voice_limit: impl Fn(&str) -> u32,
    ) -> bool {
        match cue {
            AudioCue::CancelScheduled => {
                self.cancelled_after = given_at;
                false
            }
            AudioCue::Play(name, play) => self.may_sound(name, *play, voice_limit(name)),
            AudioCue::Adjust(_, play) if play.time() > self.end => true,
            AudioCue::Adjust(name, _) => {
                let later = self.effects.entry(name).or_default();
                !std::mem::replace(&mut later.is_adjusted, true)
            }
            // The last stop is kept, since it also drops the loops that were to start later.
            AudioCue::Stop(name, time) => {
                let later = self.effects.entry(name).or_default();
                let is_last = later.stopped_at.is_none();
                later.stopped_at.get_or_insert(*time);
                is_last
            }
            AudioCue::AdjustVoice(voice, adjustment) => self.keeps_effect(*voice, *adjustment),
            AudioCue::SetListener(..) => !std::mem::replace(&mut self.has_listener, true),
            AudioCue::SetParameter(name, glide) if glide.starts_by(self.end) => {
                self.count_glide(None, name)
            }
            AudioCue::SetLayerVolume(id, name, glide) if glide.starts_by(self.end) => {
                self.count_glide(Some(*id), name)
            }
            _ => true,
        }
    }

    fn may_sound(&mut self, name: &'a str, play: Play, voice_limit: u32) -> bool {
        let adjustments = play.voice().and_then(|voice| self.adjustments.get(&voice));
        let mut adjustments = adjustments.into_iter().flatten();
        let is_stopped_alone = adjustments.any(|change| change.has_stopped_by(self.end));
        if is_stopped_alone || play.time() > self.cancelled_after {
            return false;
        }
        if play.time() > self.end {
            return true;
        }
        let later = self.effects.entry(name).or_default();
        later.voices += 1;
        let is_stopped = later.stopped_at.is_some_and(|stop| play.time() <= stop);
        !is_stopped && later.voices <= voice_limit
    }

    /// Whether something is left of an adjustment at the end of the skip, or is yet to come.
    fn keeps_effect(&mut self, voice: Voice, adjustment: Adjustment) -> bool {
        let kept = self.adjustments.entry(voice).or_default();
        let undoes_it = |later: &Adjustment| {
            (adjustment.time()..=self.end).contains(&later.time()) && later.replaces(adjustment)
        };
        let is_undone = kept.iter().any(undoes_it);
        if !is_undone {
            kept.push(adjustment);
        }
        !is_undone
    }

    fn count_glide(&mut self, performance: Option<u64>, name: &'a str) -> bool {
        let count = self.glides.entry((performance, name)).or_default();
        *count += 1;
        *count <= KEPT_GLIDES
    }
}
