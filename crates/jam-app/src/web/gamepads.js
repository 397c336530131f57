// Gamepads. They have no events for presses, so each step compares them with the step before.
//
// Changes are written as `PadChange` in input/gamepads.rs reads them.

import { notify, offerGestureToGate } from "./page.js";

// A layout has the controls by their buttons' indices, and the indices of the axes. A browser maps
// the pads that it knows to the standard layout, and passes the others on as their driver has them.

const FACE_AND_BUMPERS = ["PadSouth", "PadEast", "PadWest", "PadNorth", "BumperLeft", "BumperRight"];
/** The sticks' clicks have no control. */
const STANDARD = {
  buttons: [
    ...FACE_AND_BUMPERS, "TriggerLeft", "TriggerRight", "PadSelect", "PadStart", null, null,
    "PadUp", "PadDown", "PadLeft", "PadRight",
  ],
  rightStick: [2, 3],
};
/** A pad like an Xbox's, through Linux's driver. Its triggers rest at -1, and its D-pad is a hat. */
const LINUX_XBOX = {
  buttons: [...FACE_AND_BUMPERS, "PadSelect", "PadStart"],
  rightStick: [3, 4],
  triggers: [2, 5],
  hat: [6, 7],
};
/** What most other pads agree on. Any further axis may be a trigger that rests at one end. */
const UNKNOWN = { buttons: STANDARD.buttons.slice(0, 10) };

/** An axis counts as a button beyond this. */
const PRESSED = 0.5;

function layoutOf(pad) {
  if (pad.mapping === "standard") return STANDARD;
  return pad.axes.length === 8 && pad.buttons.length === 11 ? LINUX_XBOX : UNKNOWN;
}

/** Each gamepad as the game last heard of it, by its index: `{ down, analog }`. */
const known = new Map();
/** The page time of the latest poll. */
let polledAt = 0;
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
  const now = performance.now();
  for (const pad of pads) {
    if (!known.has(pad.index)) meet(pad);
    const before = known.get(pad.index);
    for (const change of [...buttonChanges(pad, before), ...analogChanges(pad, before)]) {
      events.push({ at: timeOfChange(pad, now), event: { Gamepad: [pad.index, change] } });
    }
  }
  polledAt = now;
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

function meet(pad) {
  known.set(pad.index, { down: new Set(), analog: null });
  if (layoutOf(pad) === UNKNOWN) {
    notify("This browser does not know your gamepad. Use its left stick, and set its buttons under Controls.");
  }
}

/** WebKit's timestamps are not on the page's clock. There a change is put between the two polls. */
function timeOfChange(pad, now) {
  // A browser reads its pads on another thread, so a true timestamp can precede the last poll.
  const MAX_DELAY_MS = 50;
  const isPlausible = pad.timestamp > polledAt - MAX_DELAY_MS && pad.timestamp <= now;
  return isPlausible ? pad.timestamp : (polledAt + now) / 2;
}

function controlsDown(pad) {
  const { buttons, hat, triggers } = layoutOf(pad);
  const down = buttons.filter((control, index) => control && pad.buttons[index]?.pressed);
  const pushes = {};
  if (hat) {
    const [x, y] = hat.map((index) => pad.axes[index]);
    Object.assign(pushes, { PadLeft: -x, PadRight: x, PadUp: -y, PadDown: y });
  }
  if (triggers) [pushes.TriggerLeft, pushes.TriggerRight] = triggerPushes(pad);
  return new Set([...down, ...Object.keys(pushes).filter((control) => pushes[control] > PRESSED)]);
}

/** Each from 0 to 1. */
function triggerPushes(pad) {
  const { buttons, triggers } = layoutOf(pad);
  // Such an axis reads exactly 0 until it first moves.
  if (triggers) return triggers.map((index) => pad.axes[index] && (pad.axes[index] + 1) / 2);
  const push = (control) => pad.buttons[buttons.indexOf(control)]?.value ?? 0;
  return [push("TriggerLeft"), push("TriggerRight")];
}

function buttonChanges(pad, before) {
  const down = controlsDown(pad);
  const released = [...before.down].filter((control) => !down.has(control));
  const pressed = [...down].filter((control) => !before.down.has(control));
  before.down = down;
  return [
    ...released.map((control) => ({ Up: control })),
    ...pressed.filter((control) => !offerGestureToGate(control)).map((control) => ({ Down: control })),
  ];
}

function analogChanges(pad, before) {
  const stick = (indices) => indices?.map((index) => pad.axes[index] ?? 0) ?? [0, 0];
  const [left, right] = triggerPushes(pad);
  const analog = {
    left_stick: stick([0, 1]),
    right_stick: stick(layoutOf(pad).rightStick),
    left_trigger: left,
    right_trigger: right,
  };
  const hasMoved = JSON.stringify(analog) !== JSON.stringify(before.analog);
  before.analog = analog;
  return hasMoved ? [{ Moved: analog }] : [];
}
