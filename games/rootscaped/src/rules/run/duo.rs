//! Two players, each of whom steers half of the tips.

use super::Run;
use crate::rules::tip::Tip;

impl Run {
    /// How many living tips a player steers.
    pub fn tips_of(&self, player: usize) -> usize {
        let mut tips = self.tips.query::<&Tip>();
        tips.iter().filter(|tip| tip.player == player).count()
    }

    /// Hands tips over until neither player has two more than the other. The youngest go first, so
    /// a split mostly gives the other player the new tip.
    pub(super) fn deal_tips_evenly(&mut self) {
        while self.is_duo() && self.tips_of(0).abs_diff(self.tips_of(1)) > 1 {
            let giver = usize::from(self.tips_of(1) > self.tips_of(0));
            let tips = self.tips.query_mut::<&mut Tip>().into_iter();
            let own_tips = tips.filter(|tip| tip.player == giver);
            if let Some(youngest) = own_tips.max_by_key(|tip| tip.number) {
                youngest.player = 1 - giver;
            }
        }
    }
}
