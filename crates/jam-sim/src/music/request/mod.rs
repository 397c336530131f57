//! How the rules ask for something of the music: settings, and then a verb.
//!
//! To add a verb, name the settings that it takes in a [`Verb`], call [`Music::accept`] with it,
//! and edit the timeline through the conductor. Nothing else has to know of it.

mod jumps;
mod layers;
mod options;
mod parameters;
mod songs;

pub(super) use parameters::Requested;

use crate::{Context, Cue};
use jam_clock::{Beats, Seconds};
use jam_mixer::Stretch;
use options::{Options, Verb};

/// The rules' hold on the music. See [`Tick::music`](crate::Tick::music).
///
/// Its settings apply to the verb that follows: `tick.music().fade(Seconds(2.0)).play("tree.toml")`.
/// A setting that means nothing to that verb is reported as a mistake.
///
/// [`on_next`](Self::on_next), [`after`](Self::after) and [`at`](Self::at) say when. The first two
/// take the first such moment that the audio device is still in time for.
#[derive(Debug)]
#[must_use]
pub struct Music<'a> {
    context: &'a mut Context,
    options: Options,
}

/// Settings.
impl<'a> Music<'a> {
    pub(crate) fn new(context: &'a mut Context) -> Self {
        Self {
            context,
            options: Options::default(),
        }
    }

    /// Acts on the next multiple of `step`. `Beats(0.0)` is now.
    ///
    /// A song that is played so has its first beat there, and until then the beats that the game
    /// counts are still those of the song before.
    pub fn on_next(mut self, step: Beats) -> Self {
        self.options.on_next = Some(step);
        self
    }

    /// Acts no sooner than `delay` from now.
    ///
    /// A song that is played so is counted at once: until it starts its beats are negative, which
    /// makes a count-in. If another song is still playing, its beats go on arriving as events.
    ///
    /// A negative delay joins a song that began so long ago. For any other verb it is a mistake.
    pub fn after(mut self, delay: Seconds) -> Self {
        self.options.after = Some(delay);
        self
    }

    /// Acts exactly on `beat`, whatever the audio device, or at once if that has passed. Ask a
    /// second ahead, or a slow device will play the change late.
    pub fn at(mut self, beat: Beats) -> Self {
        self.options.at = Some(beat);
        self
    }

    /// Sets how long the fade takes. Songs cut by default. Layers and sections fade as their
    /// manifest says, and a parameter glides as its file says.
    pub fn fade(mut self, length: Seconds) -> Self {
        self.options.fade = Some(length);
        self
    }

    /// Makes the song start at `speed`, from 0.5 to 2.
    pub fn speed(mut self, speed: f64) -> Self {
        self.options.speed = Some(speed);
        self
    }

    /// Makes the song's pitch follow its speed, like a tape's.
    pub fn tape(mut self) -> Self {
        self.options.stretch = Some(Stretch::Tape);
        self
    }

    /// Makes the song start from its `beat`. Beats keep their numbers.
    pub fn from(mut self, beat: Beats) -> Self {
        self.options.from = Some(beat);
        self
    }

    /// Makes the song start with `section`, or the beats of a [`seek`](Self::seek) or a
    /// [`repeat`](Self::repeat) count from that section's start.
    pub fn within(mut self, section: &str) -> Self {
        self.options.within = Some(section.to_owned());
        self
    }

    /// Keeps the settings that `verb` can use, and reports the rest.
    fn accept(&mut self, verb: &Verb) {
        if self.context.is_first_release {
            self.options.keep_only(verb.took);
            self.options.drop_senseless();
            return;
        }
        for setting in self.options.keep_only(verb.takes) {
            self.report(
                verb,
                format!("{setting} means nothing to it. Remove that call."),
            );
        }
        for fault in self.options.drop_senseless() {
            self.report(verb, fault);
        }
    }

    fn report(&mut self, verb: &Verb, fault: impl std::fmt::Display) {
        let mistake = format!("music().{}: {fault}", verb.name);
        self.context.cues.push(Cue::Mistake(mistake));
    }
}
