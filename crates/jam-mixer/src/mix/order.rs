//! Putting buses in an order in which each can be processed after all that it needs.

use super::Bus;

/// The buses in their new order, with the index that each had before.
pub(crate) struct Sorted {
    pub buses: Vec<Bus>,
    pub old_indices: Vec<usize>,
}

/// Sorts the buses topologically, with those that run during a pause last.
///
/// If some feed themselves, it fails with the index of one of those.
pub(crate) fn sort_buses(mut buses: Vec<Bus>) -> Result<Sorted, usize> {
    let mut order = Vec::new();
    while order.len() < buses.len() {
        let is_left = |bus: &usize| !order.contains(bus);
        let left = || (0..buses.len()).filter(is_left);
        let waits_for = |bus| left().find(|&other| feeds(&buses, other, bus));
        let Some(ready) = left().find(|&bus| waits_for(bus).is_none()) else {
            // Each bus that is left waits for another, so this walk ends inside a loop.
            let walk = std::iter::successors(left().next(), |&bus| waits_for(bus));
            return Err(walk.take(buses.len() + 1).last().unwrap_or(0));
        };
        let runs = |&other: &usize| buses[other].runs_in_pause && feeds(&buses, other, ready);
        buses[ready].runs_in_pause = buses[ready].voices_outlast_pause || order.iter().any(runs);
        order.push(ready);
    }
    // The sort is stable, and a bus that runs feeds none that holds.
    order.sort_by_key(|&bus| buses[bus].runs_in_pause);

    let mut new_index = vec![0; buses.len()];
    for (new, &old) in order.iter().enumerate() {
        new_index[old] = new;
    }
    for bus in &mut buses {
        for route in &mut bus.routes {
            route.to = new_index[route.to];
        }
        for processor in &mut bus.processors {
            processor.sidechain = processor.sidechain.map(|old| new_index[old]);
        }
    }
    Ok(Sorted {
        buses: order.iter().map(|&old| buses[old].clone()).collect(),
        old_indices: order,
    })
}

/// Whether bus `to` needs the audio of bus `from`, as an input or as a side-chain.
fn feeds(buses: &[Bus], from: usize, to: usize) -> bool {
    let is_input = buses[from].routes.iter().any(|route| route.to == to);
    let mut processors = buses[to].processors.iter();
    is_input || processors.any(|processor| processor.sidechain == Some(from))
}
