//! Which controls are down, which actions they hold, and which control a prompt should name.

use super::{Bindings, Layout, Seats, Slot, Source};
use jam_sim::{Control, Device};

/// What keeps an action held. Several can hold one action, and it ends when the last lets go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Control(Control),
    /// A control of one of several players' gamepads, with the host's number for that.
    OnGamepad(usize, Control),
    Finger(u64),
}

/// An action of one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlayerAction {
    pub player: usize,
    pub action: usize,
}

#[derive(Clone, Copy, Debug)]
struct Hold {
    holder: Holder,
    held: PlayerAction,
}

#[derive(Debug, Default)]
pub(crate) struct Controls {
    pub bindings: Bindings,
    pub seats: Seats,
    /// The device that was used last.
    pub device: Device,
    /// The controls that are physically down, whether the game or a menu took the press.
    down: Vec<Control>,
    /// The actions that the game has been told are held.
    holds: Vec<Hold>,
    /// The controls that have been used in the game, the latest last. Prompts prefer them.
    recently_used: Vec<Control>,
}

/// Controls.
impl Controls {
    pub fn is_down(&self, control: Control) -> bool {
        self.down.contains(&control)
    }

    /// Notes that a control has gone down, which makes its device the one in use.
    pub fn note_down(&mut self, control: Control) {
        self.down.push(control);
        self.device = control.device();
    }

    pub fn note_up(&mut self, control: Control) {
        self.down.retain(|&other| other != control);
    }

    /// Notes all of a device's controls as up, and returns those that were down.
    pub fn forget(&mut self, device: Device) -> Vec<Control> {
        let down = self
            .down
            .extract_if(.., |control| control.device() == device);
        down.collect()
    }
}

/// Actions.
impl Controls {
    /// Makes `holder` hold the actions that `control` has in `layout` for `player`, and returns them.
    pub fn press(
        &mut self,
        holder: Holder,
        control: Control,
        player: usize,
        layout: Layout,
    ) -> Vec<PlayerAction> {
        // One click should not turn a keyboard player's prompts into prompts to click.
        if control != Control::MouseLeft {
            self.recently_used.retain(|&other| other != control);
            self.recently_used.push(control);
        }
        let mut pressed = Vec::new();
        for slot in self.bindings.slots_with(control) {
            if slot == self.bindings.slot(layout, slot.action) {
                let action = slot.action;
                let held = PlayerAction { player, action };
                self.holds.push(Hold { holder, held });
                pressed.push(held);
            }
        }
        pressed
    }

    /// Makes `holder` hold an action, whatever the bindings are. On-screen buttons work this way.
    pub fn hold(&mut self, holder: Holder, held: PlayerAction) {
        self.holds.push(Hold { holder, held });
    }

    pub fn is_holding(&self, holder: Holder, held: PlayerAction) -> bool {
        let mut holds = self.holds.iter();
        holds.any(|hold| hold.holder == holder && hold.held == held)
    }

    /// Makes `holder` let go, and returns those of its actions that nothing else holds.
    pub fn release(&mut self, holder: Holder) -> Vec<PlayerAction> {
        let ended = self.holds.extract_if(.., |hold| hold.holder == holder);
        let mut released: Vec<PlayerAction> = ended.map(|hold| hold.held).collect();
        released.retain(|&action| self.holds.iter().all(|hold| hold.held != action));
        released
    }

    /// Makes every holder of the players for whom `is_chosen` let go. Returns what they held.
    pub fn release_players(&mut self, is_chosen: impl Fn(usize) -> bool) -> Vec<PlayerAction> {
        let ended = self
            .holds
            .extract_if(.., |hold| is_chosen(hold.held.player));
        ended.map(|hold| hold.held).collect()
    }
}

/// Prompts.
impl Controls {
    /// The control to name in a prompt for `action` that is meant for anyone.
    pub fn prompt(&self, action: usize) -> Option<Control> {
        if self.seats.is_for_one() {
            return self.prompt_in(Slot::main(action), self.device);
        }
        match self.seats.latest_player() {
            Some(player) => self.prompt_for(player, action),
            None if self.device == Device::Keyboard => self.prompt_on(Source::Keys(0), 0, action),
            None => self.prompt_in(Slot::main(action), self.device),
        }
    }

    /// The same for one player. `None` also if they have not joined.
    pub fn prompt_for(&self, player: usize, action: usize) -> Option<Control> {
        if self.seats.is_for_one() {
            return self.prompt(action).filter(|_| player == 0);
        }
        self.prompt_on(self.seats.source_of(player)?, player, action)
    }

    /// The same for whoever plays, or would play, on `source` as `player`.
    pub fn prompt_on(&self, source: Source, player: usize, action: usize) -> Option<Control> {
        let slot = self.bindings.slot(source.layout(player), action);
        self.prompt_in(slot, source.device())
    }

    /// Of the slot's controls on `device`, the one that was used last, or else the first.
    fn prompt_in(&self, slot: Slot, device: Device) -> Option<Control> {
        let usable = self.bindings.on_device(slot, device);
        let used_last = self
            .recently_used
            .iter()
            .rfind(|used| usable.contains(used));
        used_last.or(usable.first()).copied()
    }
}
