//! Finding the best series of beats, by dynamic programming.
//!
//! A *state* is a beat: its hop, and its distance from the beat before. A series gains for beats on
//! onsets, and loses for a tempo that changes or is unusual. The best series that ends in a state
//! extends the best that ends in the state before, so one pass finds the best of all.
//!
//! That is done twice. The first pass may stray far from the usual tempo. It can also slip onto the
//! off-beat, by a few hurried beats. The second keeps close to the first's running median, which a few
//! beats do not move.

use super::evidence::Beatness;

/// How much an onset counts halfway between two beats, and two thirds of the way as in swing.
const OF_HALF: f32 = 0.3;
const OF_SWING: f32 = 0.6;
/// It never counts more there than this share of what it would on a beat.
const MOST_OF_BEAT: f32 = 0.5;
/// A beat can be this many hops longer or shorter than the one before.
const MAX_STEP: usize = 6;
/// The running median is over this many beats to each side, each measured over a bar.
const MEDIAN_RADIUS: usize = 16;
const BAR: usize = 4;

/// What a pass allows. Costs are for the square of a share of the period.
struct Rules {
    /// The largest share by which a beat can differ from the expected period.
    reach: f32,
    cost_of_straying: f32,
    cost_of_change: f32,
}

const FREE: Rules = Rules {
    reach: 0.2,
    cost_of_straying: 10.0,
    cost_of_change: 1500.0,
};
const CLOSE: Rules = Rules {
    reach: 0.04,
    cost_of_straying: 1000.0,
    cost_of_change: 400.0,
};

/// The curves that a series is scored by.
pub struct Curves<'a> {
    pub beatness: &'a Beatness,
    pub flux: &'a [f32],
}

impl Curves<'_> {
    /// What a beat on `hop` is worth.
    fn beat(&self, hop: usize) -> f32 {
        self.beatness.accents[hop] + self.beatness.harmony[hop]
    }

    /// What the onset at `hop` is worth between two beats. Without the limit, a bare click track would
    /// be taken for the off-beats of a silent pulse.
    fn offbeat(&self, hop: usize, weight: f32) -> f32 {
        (weight * self.flux[hop]).min(MOST_OF_BEAT * self.beatness.accents[hop])
    }
}

/// The hop of each beat. There are at least two, if the curves are three periods long.
pub fn find(curves: &Curves, period: f32) -> Vec<usize> {
    let length = curves.flux.len();
    let rough = best_series(curves, &vec![period; length], &FREE);
    if rough.len() <= BAR {
        return rough;
    }
    best_series(curves, &running_periods(&rough, length), &CLOSE)
}

/// For each of `length` hops, the median length of the `beats` around it.
fn running_periods(beats: &[usize], length: usize) -> Vec<f32> {
    let bars = beats.windows(BAR + 1);
    let bars: Vec<usize> = bars.map(|bar| bar[BAR] - bar[0]).collect();
    let mut periods = Vec::new();
    for index in 0..bars.len() {
        let around =
            index.saturating_sub(MEDIAN_RADIUS)..(index + MEDIAN_RADIUS + 1).min(bars.len());
        let mut sorted = bars[around].to_vec();
        sorted.sort_unstable();
        let is_last = index + 1 == bars.len();
        let until = if is_last {
            length
        } else {
            beats[index + BAR / 2 + 1]
        };
        periods.resize(until, sorted[sorted.len() / 2] as f32 / BAR as f32);
    }
    periods
}

/// `expected` is the period at each hop.
fn best_series(curves: &Curves, expected: &[f32], rules: &Rules) -> Vec<usize> {
    let allowed = |period: f32| {
        (period * (1.0 - rules.reach)) as usize..(period * (1.0 + rules.reach)) as usize + 2
    };
    let longest = allowed(expected.iter().copied().fold(0.0, f32::max)).end;
    let shortest = allowed(expected.iter().copied().fold(f32::MAX, f32::min)).start;
    let periods = longest - shortest;
    // Scores are needed only one beat back, so their rows are used again and again.
    let mut scores = vec![vec![f32::MIN; longest]; longest];
    // For each hop and period, the period of the beat before. It is 0 for a first beat.
    let mut previous = vec![0_u8; expected.len() * periods];

    for (hop, &usual) in expected.iter().enumerate() {
        scores[hop % longest].fill(f32::MIN);
        for period in allowed(usual) {
            let share = period as f32 / usual;
            let mut gain = curves.beat(hop) - rules.cost_of_straying * (share - 1.0).powi(2);
            let mut score_before = 0.0;
            if let Some(hop_before) = hop.checked_sub(period) {
                let half = curves.offbeat(hop - period.div_ceil(2), OF_HALF);
                gain += half.max(curves.offbeat(hop - (period + 1) / 3, OF_SWING));
                let (period_before, score) =
                    best_before(&scores[hop_before % longest], period, rules);
                previous[hop * periods + period - shortest] = period_before as u8;
                score_before = score;
            }
            // A long beat gains more, or the most beats would win.
            scores[hop % longest][period] = score_before + gain * share;
        }
    }

    let last_hops = expected
        .len()
        .saturating_sub(expected[expected.len() - 1] as usize)..expected.len();
    let last_states =
        last_hops.flat_map(|hop| (shortest..longest).map(move |period| (hop, period)));
    let score_of = |&(hop, period): &(usize, usize)| scores[hop % longest][period];
    let mut state = last_states.max_by(|a, b| score_of(a).total_cmp(&score_of(b)));
    let mut beats = Vec::new();
    while let Some((hop, period)) = state {
        beats.push(hop);
        let period_before = usize::from(previous[hop * periods + period - shortest]);
        state = (period_before > 0).then(|| (hop - period, period_before));
    }
    beats.reverse();
    beats
}

/// Of the states on one hop, the best to go on from with `period`: its period, and what is left of its
/// score.
fn best_before(scores: &[f32], period: usize, rules: &Rules) -> (usize, f32) {
    let mut best = (0, f32::MIN);
    let near = period.saturating_sub(MAX_STEP)..period + MAX_STEP + 1;
    for (other, score) in scores.iter().enumerate().take(near.end).skip(near.start) {
        let change = (other as f32 - period as f32) / period as f32;
        let score = score - rules.cost_of_change * change * change;
        if score > best.1 {
            best = (other, score);
        }
    }
    best
}
