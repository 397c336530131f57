//! Sections that the manifest gives no way into, or no way out of.
//!
//! A game can ask for any section at any time. Only the ways that are written count here: `start`,
//! `then`, the transitions and the parameters' `sections`.

use jam_clock::form::{Form, Next};
use jam_mixer::SongPlan;
use std::collections::BTreeSet;

/// What is worth saying about a song's form.
#[derive(Default)]
pub struct Findings {
    pub warnings: Vec<String>,
    /// What may well be meant.
    pub notes: Vec<String>,
}

pub fn examine(plan: &SongPlan) -> Findings {
    let form = plan.map().form();
    let mut findings = Findings::default();
    if form.sections.len() < 2 {
        return findings;
    }
    let is_ending = |&index: &usize| form.sections[index].then.contains(&Next::End);
    let has_ending = (0..form.sections.len()).any(|index| is_ending(&index));
    let entered = reachable_from(plan, form.start);
    let fills = fills_between(form, &entered);

    for (index, name) in form.section_names().enumerate() {
        if !entered.contains(&index) {
            if !fills.contains(&index) {
                findings.warnings.push(format!(
                    "section {name:?} is unreachable: no `then` or transition leads to it from the \
                     start. If the game asks for it, say so in a [[transition]] with to = {name:?}."
                ));
            }
            continue;
        }
        let onward = reachable_from(plan, index);
        let can_end = onward.iter().any(is_ending);
        if has_ending && !can_end {
            findings.warnings.push(format!(
                "section {name:?} is a dead end: no `then` or transition leads from it to the \
                 song's end."
            ));
        } else if onward.len() == 1 && !can_end {
            findings.notes.push(format!(
                "section {name:?} is a dead end: it repeats until the game asks for another."
            ));
        }
    }
    findings
}

/// `first`, and the sections that can follow it, however far on. Fills are left out.
fn reachable_from(plan: &SongPlan, first: usize) -> BTreeSet<usize> {
    let form = plan.map().form();
    let mut reached = BTreeSet::from([first]);
    let mut unexplored = vec![first];
    while let Some(from) = unexplored.pop() {
        for to in 0..form.sections.len() {
            let follows = form.sections[from].then.contains(&Next::Section(to));
            let rule = form.transition(from, to);
            // A transition to any section does not lead into its own fill.
            let is_written = rule.is_some_and(|rule| rule.via != Some(to));
            let name = form.sections[to].name.as_deref();
            let is_asked_for = plan
                .sections_of_parameters()
                .any(|asked| Some(asked) == name);
            if (follows || is_written || is_asked_for) && reached.insert(to) {
                unexplored.push(to);
            }
        }
    }
    reached
}

/// The fills that can play on the way out of one of `sections`.
fn fills_between(form: &Form, sections: &BTreeSet<usize>) -> BTreeSet<usize> {
    let mut fills = BTreeSet::new();
    for &from in sections {
        for &to in sections.iter().filter(|&&to| to != from) {
            fills.extend(form.transition(from, to).and_then(|rule| rule.via));
        }
    }
    fills
}
