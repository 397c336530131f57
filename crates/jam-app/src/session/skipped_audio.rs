//! The audio of the ticks that a replay skips, to get to the run that it shows.
//!
//! The mixer can start anywhere, but it has room for only so many commands. So it gets just those
//! that can still be heard: the latest timeline, the sounds that may still be ringing or looping,
//! and those that are scheduled for later.

use jam_clock::Seconds;
use jam_mixer::AudioCue;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct SkippedAudio {
    timeline: Option<AudioCue>,
    /// The other cues, each with the game time at which the rules gave it.
    cues: Vec<(Seconds, AudioCue)>,
}

/// What is known of one effect, on the way back from the last cue to the first.
#[derive(Default)]
struct LaterCues {
    /// How many voices start later, but before the end of the skip.
    voices: u32,
    is_adjusted: bool,
    stopped_at: Option<Seconds>,
}

impl SkippedAudio {
    pub fn push(&mut self, time: Seconds, cue: AudioCue) {
        match cue {
            AudioCue::SetTimeline(_) => self.timeline = Some(cue),
            _ => self.cues.push((time, cue)),
        }
    }

    /// The cues that still matter at game time `end`, in order. `voice_limit` says how many voices
    /// of an effect can sound at once.
    pub fn still_heard(self, end: Seconds, voice_limit: impl Fn(&str) -> u32) -> Vec<AudioCue> {
        let mut effects: BTreeMap<&str, LaterCues> = BTreeMap::new();
        let mut cancelled_after = Seconds(f64::INFINITY);
        let mut kept = Vec::new();
        for (given_at, cue) in self.cues.iter().rev() {
            let matters = match cue {
                AudioCue::CancelScheduled => {
                    cancelled_after = *given_at;
                    false
                }
                AudioCue::Play(_, play) if play.time() > cancelled_after => false,
                AudioCue::Play(_, play) | AudioCue::Adjust(_, play) if play.time() > end => true,
                AudioCue::Play(name, play) => {
                    let later = effects.entry(name).or_default();
                    later.voices += 1;
                    let is_stopped = later.stopped_at.is_some_and(|stop| play.time() <= stop);
                    !is_stopped && later.voices <= voice_limit(name)
                }
                AudioCue::Adjust(name, _) => {
                    let later = effects.entry(name).or_default();
                    !std::mem::replace(&mut later.is_adjusted, true)
                }
                // The last stop is kept, since it also drops the loops that were to start later.
                AudioCue::Stop(name, time) => {
                    let later = effects.entry(name).or_default();
                    let is_last = later.stopped_at.is_none();
                    later.stopped_at.get_or_insert(*time);
                    is_last
                }
                _ => true,
            };
            if matters {
                kept.push(cue.clone());
            }
        }
        kept.extend(self.timeline);
        kept.reverse();
        kept
    }
}
