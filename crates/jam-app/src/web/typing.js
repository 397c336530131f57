// Typing. An invisible <input> lies over the game's text field, so that dead keys, input methods,
// the clipboard and a phone's keyboard work as they do on any page. The game is told of its text
// after each change, and draws that.

import { queueEvent } from "./page.js";

/** The keys that are the game's own even now. */
const GAME_KEYS = ["Escape", "F3", "F11", "F12"];
/** The `keyCode` of a key that an input method has taken. Safari tells that in no other way. */
const KEY_OF_INPUT_METHOD = 229;

/** It is made when the player first types. */
let input = null;
/** The game's latest `TypingState`, or null while the player is not typing. */
let state = null;
let isComposing = false;
/** Whether a key has gone down since typing began, so that its repeats are typing too. */
let takesRepeats = false;
/** The selection that the game has, as JSON. */
let sharedSelection = "";

export function set_typing(json) {
  const before = state;
  state = JSON.parse(json);
  if (!state) {
    input?.blur();
    input?.remove();
    return;
  }
  input ??= createInput();
  placeInput();
  if (state.id !== before?.id) {
    isComposing = false;
    takesRepeats = false;
    document.body.append(input);
    input.focus();
  }
  // Changing the text would end what an input method is in the middle of.
  if (!isComposing) showSelection(state.selection);
}

function createInput() {
  const input = document.createElement("input");
  input.id = "jam-typing";
  input.enterKeyHint = "done";
  input.autocomplete = "off";
  input.spellcheck = false;
  input.ariaLabel = "The game's text field";
  // An iPhone zooms in on any field whose letters are below 16 px.
  input.style.cssText = `position: fixed; box-sizing: border-box; opacity: 0; font-size: 16px;
    pointer-events: none; -webkit-user-select: text; user-select: text`;

  input.addEventListener("input", reportSelection);
  input.addEventListener("compositionstart", () => (isComposing = true));
  input.addEventListener("compositionend", () => {
    isComposing = false;
    // The game may have cut or changed the text meanwhile, and its answer will now be taken.
    sharedSelection = "";
    reportSelection();
  });
  // Browsers differ in where they send this event, but it passes the window on its way down.
  window.addEventListener("selectionchange", reportSelection, { capture: true });
  // These come before the page's own listeners.
  window.addEventListener("keydown", onKeyDown, { capture: true });
  window.addEventListener("mousedown", keepFocus, { capture: true });
  window.addEventListener("touchend", raiseKeyboard, { capture: true, passive: false });
  return input;
}

/** An input method shows its choices beside it, and a phone scrolls it into view. */
function placeInput() {
  const [left, top] = state.top_left;
  const [right, bottom] = state.bottom_right;
  const percent = (fraction) => `${100 * fraction}%`;
  input.style.left = percent(left);
  input.style.top = percent(top);
  input.style.width = percent(right - left);
  input.style.height = percent(bottom - top);
}

function readSelection() {
  const { value, selectionStart, selectionEnd } = input;
  // JSON with half of a surrogate pair would be refused.
  const part = (start, end) => new TextDecoder().decode(new TextEncoder().encode(value.slice(start, end)));
  return {
    before: part(0, selectionStart),
    selected: part(selectionStart, selectionEnd),
    after: part(selectionEnd),
  };
}

function showSelection(selection) {
  sharedSelection = JSON.stringify(selection);
  // Setting it again would lose which end of it moves, and what can be undone.
  if (JSON.stringify(readSelection()) === sharedSelection) return;
  const { before, selected, after } = selection;
  input.value = before + selected + after;
  input.setSelectionRange(before.length, before.length + selected.length);
}

/** The event is only queued, since a call from the game can lead here. */
function reportSelection() {
  if (!state) return;
  const selection = readSelection();
  if (JSON.stringify(selection) === sharedSelection) return;
  sharedSelection = JSON.stringify(selection);
  queueEvent(performance.now(), { Edit: { edit: { Replace: selection } } });
}

function onKeyDown(event) {
  if (!state) return;
  const isComposed = event.isComposing || event.keyCode === KEY_OF_INPUT_METHOD;
  if (GAME_KEYS.includes(event.code) && !isComposed) return;

  // The page's own listener would keep the key from typing.
  event.stopImmediatePropagation();
  input.focus();
  takesRepeats ||= !event.repeat;
  if (!takesRepeats || event.key === "Tab") {
    event.preventDefault();
  } else if (event.key === "Enter" && !isComposed && !event.repeat) {
    // A phone's Done has no code, and no release.
    queueEvent(event.timeStamp, { Down: { control: "Enter", label: null } });
    queueEvent(event.timeStamp, { Up: "Enter" });
  } else if (matchMedia("(hover: hover)").matches) {
    queueEvent(event.timeStamp, { InUse: "Enter" });
  }
}

function keepFocus(event) {
  if (!state) return;
  event.preventDefault();
  input.focus();
}

/** A phone shows its keyboard only for a field that gets the focus as a finger lifts. */
function raiseKeyboard(event) {
  if (!state) return;
  const { clientX, clientY } = event.changedTouches[0];
  const { left, right, top, bottom } = input.getBoundingClientRect();
  if (clientX < left || clientX > right || clientY < top || clientY > bottom) return;
  event.preventDefault();
  input.blur();
  input.focus();
}
