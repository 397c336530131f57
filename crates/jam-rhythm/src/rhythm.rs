//! Sets of beats, in closed form.

use jam_clock::{Beats, TempoMap};

/// A set of beats, counted from beat 0. [`Beats`] converts to one: every so many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rhythm {
    step: f64,
    /// One bit for each step of the pattern, lowest first.
    hits: u64,
    steps: u32,
    phase: f64,
    lead: f64,
    count: u64,
}

/// One of a [`Rhythm`]'s beats.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Where it lies, even if it was delivered early. [`TempoMap::time_of`] gives its exact time.
    pub beat: Beats,
    /// How many came before it.
    pub index: u64,
}

impl Rhythm {
    /// Beat 0 and every `period` after. A fraction gives a subdivision: `Beats(1.0 / 3.0)` is triplets.
    ///
    /// # Panics
    /// If `period` is less than a thousandth of a beat, or is not finite.
    pub fn every(period: Beats) -> Self {
        assert!(
            period.0 >= 0.001 && period.0.is_finite(),
            "a rhythm cannot repeat every {} beats",
            period.0
        );
        Self {
            step: period.0,
            hits: 1,
            steps: 1,
            phase: 0.0,
            lead: 0.0,
            count: u64::MAX,
        }
    }

    /// The first beat of each bar.
    pub fn bars(map: &TempoMap) -> Self {
        Self::every(map.bar())
    }

    /// The first beat of each loop, or beat 0 alone if the song does not loop.
    pub fn loops(map: &TempoMap) -> Self {
        map.loop_length()
            .map_or(Self::once(Beats(0.0)), Self::every)
    }

    /// One beat.
    pub fn once(beat: Beats) -> Self {
        Self {
            phase: beat.0,
            count: 1,
            ..Self::every(Beats(1.0))
        }
    }

    /// A repeating pattern such as `"x..x..x."`, with a `step` for each sign: `x` is a hit and `.` a rest. Spaces and
    /// `|` are ignored.
    ///
    /// # Panics
    /// If the pattern has another sign, no step or more than 64, or if `step` would make [`every`](Self::every) panic.
    pub fn pattern(pattern: &str, step: Beats) -> Self {
        let (mut hits, mut steps) = (0, 0);
        for sign in pattern
            .chars()
            .filter(|&sign| !sign.is_whitespace() && sign != '|')
        {
            assert!(
                matches!(sign, 'x' | 'X' | '.'),
                "pattern {pattern:?} has {sign:?}: use x for a hit and . for a rest"
            );
            assert!(steps < 64, "pattern {pattern:?} has more than 64 steps");
            hits |= u64::from(sign != '.') << steps;
            steps += 1;
        }
        assert!(steps > 0, "a pattern needs at least one step");
        Self {
            hits,
            steps,
            count: if hits == 0 { 0 } else { u64::MAX },
            ..Self::every(step)
        }
    }

    /// Moves every beat later by `phase`.
    #[must_use]
    pub fn shifted(self, phase: Beats) -> Self {
        Self {
            phase: self.phase + phase.0,
            ..self
        }
    }

    /// Delivers each beat `lead` ahead of its place, to schedule a sound or show a warning.
    #[must_use]
    pub fn early(self, lead: Beats) -> Self {
        Self {
            lead: lead.0,
            ..self
        }
    }

    /// Whether `beat` lies within a step that is a hit: for things that are on or off by a pattern.
    pub fn is_on(&self, beat: Beats) -> bool {
        let step = ((beat.0 - self.phase) / self.step + 1e-9).floor();
        step < self.count as f64 && self.hits >> step.rem_euclid(self.steps.into()) as u32 & 1 == 1
    }

    /// The beats that fall due after `after`, up to and including `up_to`.
    ///
    /// Windows that share their ends yield each beat exactly once. Open the first at minus infinity.
    pub fn between(self, after: Beats, up_to: Beats) -> Steps {
        Steps {
            rhythm: self,
            indices: self.due_by(after)..self.due_by(up_to),
        }
    }

    pub(crate) fn nth(&self, index: u64) -> Option<Step> {
        (index < self.count).then(|| {
            let per_cycle = u64::from(self.hits.count_ones());
            let rest = (0..index % per_cycle).fold(self.hits, |hits, _| hits & (hits - 1));
            let step = (index / per_cycle) as f64 * f64::from(self.steps)
                + f64::from(rest.trailing_zeros());
            Step {
                beat: Beats(self.phase + step * self.step),
                index,
            }
        })
    }

    pub(crate) fn due(&self, step: Step) -> Beats {
        step.beat - Beats(self.lead)
    }

    /// How many beats have fallen due by `beat`.
    pub(crate) fn due_by(&self, beat: Beats) -> u64 {
        // Start a cycle short and step on, so that rounding cannot disagree with `nth`.
        let cycles = ((beat.0 + self.lead - self.phase) / (self.step * f64::from(self.steps)) - 1.0)
            .min(1e12) as u64;
        let mut index = (cycles * u64::from(self.hits.count_ones())).min(self.count);
        while cycles < 1_000_000_000_000
            && self.nth(index).is_some_and(|step| self.due(step) <= beat)
        {
            index += 1;
        }
        index
    }
}

impl From<Beats> for Rhythm {
    fn from(period: Beats) -> Self {
        Self::every(period)
    }
}

/// The beats of a [`Rhythm`] within a window. It borrows nothing.
#[derive(Clone, Debug)]
pub struct Steps {
    rhythm: Rhythm,
    indices: std::ops::Range<u64>,
}

impl Iterator for Steps {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        self.rhythm.nth(self.indices.next()?)
    }
}
