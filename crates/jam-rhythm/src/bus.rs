//! Many rhythms merged into one stream of events.

use crate::Rhythm;
use jam_clock::Beats;

/// Names a subscription, so that it can be cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subscription(u64);

/// One beat of one subscription.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BusEvent<T> {
    /// The value that was subscribed.
    pub value: T,
    /// Where the event lies, even if it was delivered early. `TempoMap::time_of` gives its exact time.
    pub beat: Beats,
    /// Its number within its rhythm, counted from beat 0.
    pub index: u64,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    id: Subscription,
    rhythm: Rhythm,
    value: T,
    next: u64,
}

/// Delivers each subscription's events exactly once and in order, however time is sliced.
///
/// The bus counts in beats, so loops, pauses and speed changes are nothing special to it. Make a new one for a new song.
#[derive(Clone, Debug)]
pub struct Bus<T> {
    entries: Vec<Entry<T>>,
    reached: Beats,
    issued: u64,
}

impl<T> Default for Bus<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            reached: Beats(f64::NEG_INFINITY),
            issued: 0,
        }
    }
}

impl<T: Clone> Bus<T> {
    /// A bus with no subscription, before beat 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Delivers `value` on each beat of `rhythm` that the bus has not yet reached.
    pub fn subscribe(&mut self, rhythm: impl Into<Rhythm>, value: T) -> Subscription {
        let (rhythm, id) = (rhythm.into(), Subscription(self.issued));
        self.issued += 1;
        self.entries.push(Entry {
            id,
            rhythm,
            value,
            next: rhythm.early(Beats(0.0)).due_by(self.reached),
        });
        id
    }

    /// Ends a subscription. One that has already ended is left alone.
    pub fn unsubscribe(&mut self, subscription: Subscription) {
        self.entries.retain(|entry| entry.id != subscription);
    }

    /// Drains the events due up to and including `beat`. Those due together come in order of subscription.
    ///
    /// The iterator does not borrow the bus, so a loop's body can subscribe.
    pub fn advance_to(&mut self, beat: Beats) -> impl Iterator<Item = BusEvent<T>> + use<T> {
        self.reached = self.reached.max(beat);
        let mut events = Vec::new();
        self.entries.retain_mut(|entry| {
            while let Some(step) = entry.rhythm.nth(entry.next) {
                let due = entry.rhythm.due(step);
                if due > self.reached {
                    return true;
                }
                events.push((
                    due,
                    BusEvent {
                        value: entry.value.clone(),
                        beat: step.beat,
                        index: step.index,
                    },
                ));
                entry.next += 1;
            }
            false
        });
        events.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        events.into_iter().map(|(_, event)| event)
    }
}
