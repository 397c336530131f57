// Gamepads. They have no events for presses, so each step compares them with the step before.
//
// Changes are written as `PadChange` in input/gamepads.rs reads them.

import { offerGestureToGate } from "./page.js";

/** The controls, by their index on the standard gamepad. The sticks' clicks have none. */
const BUTTONS = [
  "PadSouth", "PadEast", "PadWest", "PadNorth",
  "BumperLeft", "BumperRight", "TriggerLeft", "TriggerRight",
  "PadSelect", "PadStart", null, null,
  "PadUp", "PadDown", "PadLeft", "PadRight",
];

/** Each gamepad as the game last heard of it, by its index: `{ buttonsDown, analog }`. */
const known = new Map();
/** False once the browser has refused them, as it may in an iframe. */
let areAllowed = true;

export function poll_gamepads() {
  const pads = listGamepads();
  const events = [];
  for (const index of known.keys()) {
    if (pads.some((pad) => pad.index === index)) continue;
    known.delete(index);
    events.push({ at: performance.now(), event: { Gamepad: [index, "Unplugged"] } });
  }
  for (const pad of pads) {
    if (!known.has(pad.index)) known.set(pad.index, { buttonsDown: [], analog: null });
    const before = known.get(pad.index);
    for (const change of [...buttonChanges(pad, before), ...analogChanges(pad, before)]) {
      events.push({ at: pad.timestamp, event: { Gamepad: [pad.index, change] } });
    }
  }
  return events.length > 0 ? JSON.stringify(events) : undefined;
}

function listGamepads() {
  if (!areAllowed) return [];
  try {
    // An empty slot is null.
    return [...navigator.getGamepads()].filter(Boolean);
  } catch {
    areAllowed = false;
    return [];
  }
}

function buttonChanges(pad, before) {
  const changes = [];
  for (const [index, control] of BUTTONS.entries()) {
    const isDown = pad.buttons[index]?.pressed ?? false;
    const wasDown = before.buttonsDown[index] ?? false;
    if (!control || isDown === wasDown) continue;

    before.buttonsDown[index] = isDown;
    if (!isDown) {
      changes.push({ Up: control });
    } else if (!offerGestureToGate(control)) {
      changes.push({ Down: control });
    }
  }
  return changes;
}

function analogChanges(pad, before) {
  const axis = (index) => pad.axes[index] ?? 0;
  const trigger = (control) => pad.buttons[BUTTONS.indexOf(control)]?.value ?? 0;
  const analog = {
    left_stick: [axis(0), axis(1)],
    right_stick: [axis(2), axis(3)],
    left_trigger: trigger("TriggerLeft"),
    right_trigger: trigger("TriggerRight"),
  };
  const hasMoved = JSON.stringify(analog) !== JSON.stringify(before.analog);
  before.analog = analog;
  return hasMoved ? [{ Moved: analog }] : [];
}
