//! Which controls each action has, as the game declares them and as the player has changed them.

use crate::saves::Settings;
use crate::setup::Info;
use jam_sim::{Control, Device, MAX_PLAYERS};
use std::collections::BTreeMap;

/// One set of bindings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layout {
    /// Those of a lone player, on every device.
    #[default]
    Main,
    /// Those of a part of the keyboard, by its index.
    Keys(usize),
    /// Those of one of several players' gamepads, by the player's number. They start as the main ones.
    Gamepad(usize),
}

impl Layout {
    /// What the settings call it. The main one has a table of its own.
    fn stored_name(self, info: &Info) -> Option<String> {
        match self {
            Self::Main => None,
            Self::Keys(part) => Some(info.keyboard_parts[part].name.to_owned()),
            Self::Gamepad(player) => Some(format!("Gamepad {}", player + 1)),
        }
    }
}

/// One action in one layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub layout: Layout,
    pub action: usize,
}

impl Slot {
    pub fn main(action: usize) -> Self {
        let layout = Layout::Main;
        Self { layout, action }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Bindings {
    /// A part of the keyboard has slots only for the actions that some part names.
    bound: BTreeMap<Slot, Vec<Control>>,
}

/// Reading and storing.
impl Bindings {
    /// Each action with its stored controls, or else with its default ones.
    pub fn new(info: &Info, settings: &Settings) -> Self {
        let mut layouts = vec![Layout::Main];
        layouts.extend((0..info.keyboard_parts.len()).map(Layout::Keys));
        layouts.extend((0..MAX_PLAYERS).map(Layout::Gamepad));

        let mut bindings = Self::default();
        for layout in layouts {
            let stored = match layout.stored_name(info) {
                Some(name) => settings.player_controls.get(&name),
                None => Some(&settings.controls),
            };
            for (action, action_info) in info.actions.iter().enumerate() {
                let slot = Slot { layout, action };
                if let Some(default) = bindings.default_of(info, slot) {
                    let chosen = stored.and_then(|stored| stored.get(action_info.name));
                    bindings
                        .bound
                        .insert(slot, chosen.cloned().unwrap_or(default));
                }
            }
        }
        bindings
    }

    /// The controls of `slot` until the player changes them. `None` if there is no such slot.
    fn default_of(&self, info: &Info, slot: Slot) -> Option<Vec<Control>> {
        let keys_in = |part: usize| {
            let keys = info.keyboard_parts[part].default_keys.iter();
            keys.filter_map(|&(action, key)| (action == slot.action).then_some(key))
        };
        match slot.layout {
            Layout::Main => Some(info.actions[slot.action].default_controls.to_vec()),
            Layout::Keys(part) => {
                let mut in_any_part = (0..info.keyboard_parts.len()).flat_map(keys_in);
                in_any_part.next().map(|_| keys_in(part).collect())
            }
            Layout::Gamepad(_) => Some(self.on_device(Slot::main(slot.action), Device::Gamepad)),
        }
    }

    /// Writes one slot to the settings. They hold only what differs from the defaults.
    pub fn store(&self, slot: Slot, info: &Info, settings: &mut Settings) {
        let table = match slot.layout.stored_name(info) {
            Some(name) => settings.player_controls.entry(name).or_default(),
            None => &mut settings.controls,
        };
        let name = info.actions[slot.action].name;
        if self.default_of(info, slot).as_deref() == Some(self.of(slot)) {
            table.remove(name);
        } else {
            table.insert(name.to_owned(), self.of(slot).to_vec());
        }
        settings
            .player_controls
            .retain(|_, table| !table.is_empty());
    }
}

/// Looking up.
impl Bindings {
    pub fn of(&self, slot: Slot) -> &[Control] {
        self.bound.get(&slot).map_or(&[], Vec::as_slice)
    }

    pub fn on_device(&self, slot: Slot, device: Device) -> Vec<Control> {
        let controls = self.of(slot).iter().copied();
        controls
            .filter(|control| control.device() == device)
            .collect()
    }

    /// The slot that serves `action` in `layout`. An action that no part of the keyboard names has
    /// its main keys in all of them.
    pub fn slot(&self, layout: Layout, action: usize) -> Slot {
        let own = Slot { layout, action };
        if self.bound.contains_key(&own) {
            own
        } else {
            Slot::main(action)
        }
    }

    /// Every slot that has `control`.
    pub fn slots_with(&self, control: Control) -> impl Iterator<Item = Slot> {
        let slots = self.bound.iter();
        slots.filter_map(move |(&slot, controls)| controls.contains(&control).then_some(slot))
    }

    /// Whether the keys of `slot` work when several players share the keyboard.
    pub fn is_on_shared_keyboard(&self, slot: Slot) -> bool {
        match slot.layout {
            Layout::Main => self.slot(Layout::Keys(0), slot.action) == slot,
            Layout::Keys(_) => true,
            Layout::Gamepad(_) => false,
        }
    }

    /// Whether any action is bound to a swipe.
    pub fn has_swipes(&self) -> bool {
        let mut controls = self.bound.values().flatten();
        controls.any(|&control| control.device() == Device::Touch && control != Control::Tap)
    }
}

/// Changing.
impl Bindings {
    /// Makes `control` the only one that `slot` has on that device, and takes it from any other slot
    /// that is in use at the same time. If that leaves the other with no control on the device, the
    /// two swap.
    ///
    /// Returns the other slots that have changed.
    pub fn rebind(&mut self, slot: Slot, control: Control) -> Vec<Slot> {
        let is_on_same_device = |other: &Control| other.device() == control.device();
        let own = self.bound.entry(slot).or_default();
        let replaced: Vec<Control> = own.extract_if(.., |old| is_on_same_device(old)).collect();
        let spare = replaced.into_iter().find(|&old| old != control);

        let rivals = self
            .slots_with(control)
            .filter(|&other| self.are_rivals(slot, other));
        let changed: Vec<Slot> = rivals.collect();
        for other in &changed {
            let controls = self.bound.entry(*other).or_default();
            controls.retain(|&other| other != control);
            if !controls.iter().any(is_on_same_device) {
                controls.extend(spare);
            }
        }
        self.bound.entry(slot).or_default().insert(0, control);
        changed
    }

    /// Whether one control in both slots would do two things at once.
    fn are_rivals(&self, one: Slot, other: Slot) -> bool {
        let share_keyboard = self.is_on_shared_keyboard(one) && self.is_on_shared_keyboard(other);
        one.layout == other.layout || share_keyboard
    }
}
