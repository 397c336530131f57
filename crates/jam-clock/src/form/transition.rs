//! How a song gets from one section to another when it is asked to.

use crate::Beats;
use std::cmp::Reverse;

/// Where a section may be left.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum SyncPoint {
    /// As soon as the mixer can.
    Now,
    /// On the next multiple of so many beats.
    Every(Beats),
    /// On the next bar line.
    #[default]
    Bar,
    /// When it has played to its end.
    End,
    /// On the next marker of this name, or else at its end.
    Marker(String),
}

/// A rule for requests to change section. The default takes the next bar line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transition {
    /// The sections that it leaves. If there are none, any.
    pub from: Vec<usize>,
    /// The sections that it enters. If there are none, any.
    pub to: Vec<usize>,
    pub on: SyncPoint,
    /// A fill that plays once in between.
    pub via: Option<usize>,
    /// How long the old section fades out and the new one in, from the sync point on.
    pub cross_fade: Beats,
    /// Whether the new section is entered at the beat that the old one had reached.
    pub keeps_place: bool,
}

impl Transition {
    pub fn fits(&self, from: usize, to: usize) -> bool {
        let fits = |list: &[usize], section| list.is_empty() || list.contains(&section);
        fits(&self.from, from) && fits(&self.to, to)
    }

    /// Among rules that fit, the greatest wins: one that names both ends, then one that names only
    /// `to`, then only `from`. Between two of a kind, the one with the shorter lists wins.
    pub fn specificity(&self) -> impl Ord + use<> {
        let names_to = !self.to.is_empty();
        let names_from = !self.from.is_empty();
        let listed = self.to.len() + self.from.len();
        (names_to, names_from, Reverse(listed))
    }
}
