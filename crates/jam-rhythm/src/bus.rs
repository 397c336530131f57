//! Many rhythms merged into one stream of events.

use crate::{Playhead, Rhythm, Step};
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
    /// Where it lies, even if it was delivered early. `TempoMap::time_of` gives its exact time.
    pub beat: Beats,
    /// Its number within its rhythm, counted from beat 0.
    pub index: u64,
}

/// An event, and the beat on which it fell due. They differ for a rhythm that is delivered early.
struct DueEvent<T> {
    due: Beats,
    event: BusEvent<T>,
}

/// A subscription, and how far its delivery has got.
#[derive(Clone, Debug)]
struct Entry<T> {
    id: Subscription,
    rhythm: Rhythm,
    value: T,
    /// The index of the first hit that has not been delivered.
    next_index: u64,
    /// Whether [`Bus::follow`] has yet to look at it.
    is_new: bool,
}

impl<T: Clone> Entry<T> {
    /// Takes the next event, unless it is not due until after `reached`.
    fn take_due(&mut self, reached: Beats) -> Option<DueEvent<T>> {
        let hit = self.rhythm.nth_hit(self.next_index)?;
        if self.rhythm.due(hit) > reached {
            return None;
        }
        self.next_index += 1;
        Some(self.event_for(hit))
    }

    fn event_for(&self, hit: Step) -> DueEvent<T> {
        let event = BusEvent {
            value: self.value.clone(),
            beat: hit.beat,
            index: hit.index,
        };
        DueEvent {
            due: self.rhythm.due(hit),
            event,
        }
    }

    fn has_ended(&self) -> bool {
        self.rhythm.nth_hit(self.next_index).is_none()
    }
}

/// Delivers each subscription's events exactly once and in order, at any frame rate.
///
/// The bus counts in beats, so it needs no special care for loops, pauses and speed changes. Make a
/// new one for a new song. For a song with sections or changes of metre, use
/// [`follow`](Self::follow) in place of [`advance_to`](Self::advance_to).
#[derive(Clone, Debug)]
pub struct Bus<T> {
    /// In order of subscription.
    entries: Vec<Entry<T>>,
    /// The furthest beat that the bus has advanced to.
    reached: Beats,
    next_id: u64,
}

impl<T> Default for Bus<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            reached: Beats(f64::NEG_INFINITY),
            next_id: 0,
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
        let rhythm: Rhythm = rhythm.into();
        let id = Subscription(self.next_id);
        self.next_id += 1;

        // Skip only the hits that lie in the past. A hit that lies ahead is still delivered, even
        // if its early warning is already overdue.
        let without_lead = rhythm.early(Beats(0.0));
        let next_index = without_lead.hits_due_by(self.reached);
        self.entries.push(Entry {
            id,
            rhythm,
            value,
            next_index,
            is_new: true,
        });
        id
    }

    /// Ends a subscription. Does nothing if it has already ended.
    pub fn unsubscribe(&mut self, subscription: Subscription) {
        self.entries.retain(|entry| entry.id != subscription);
    }

    /// Takes the events due up to and including `beat`. Those that are due together come in order
    /// of subscription.
    ///
    /// The iterator does not borrow the bus, so a loop's body can subscribe.
    pub fn advance_to(&mut self, beat: Beats) -> impl Iterator<Item = BusEvent<T>> + use<T> {
        // An infinite beat would make events without end.
        if beat.0.is_finite() {
            self.reached = self.reached.max(beat);
        }

        let mut events = Vec::new();
        for entry in &mut self.entries {
            while let Some(event) = entry.take_due(self.reached) {
                events.push(event);
            }
        }
        self.entries.retain(|entry| !entry.has_ended());
        in_order(events)
    }

    /// Takes the events that fell due in `playhead`'s latest advance, on the song's own grid. Call
    /// it after each advance.
    pub fn follow(&mut self, playhead: &Playhead) -> impl Iterator<Item = BusEvent<T>> + use<T> {
        let mut events = Vec::new();
        for entry in &mut self.entries {
            let hits = if entry.is_new {
                playhead.every_from_now(entry.rhythm)
            } else {
                playhead.every(entry.rhythm)
            };
            entry.is_new = false;
            for hit in hits {
                events.push(entry.event_for(hit));
                entry.next_index = hit.index + 1;
            }
        }
        self.entries
            .retain(|entry| !entry.has_ended() || entry.rhythm.follows_laps());
        in_order(events)
    }
}

fn in_order<T>(mut events: Vec<DueEvent<T>>) -> impl Iterator<Item = BusEvent<T>> {
    // The sort is stable, so ties stay in order of subscription.
    events.sort_by(|a, b| a.due.0.total_cmp(&b.due.0));
    events.into_iter().map(|due_event| due_event.event)
}
