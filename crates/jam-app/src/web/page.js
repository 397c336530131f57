// The page's side of a game: its gate, its input and its files.
//
// page.rs describes the exports that the game calls. Events are written as `Event` in input/event.rs reads them.
//
// The HTML provides #jam-canvas and, over it, #jam-gate with #jam-progress and #jam-message inside.
// The gate keeps input from the game until it has loaded and the player has clicked or pressed a
// key. A browser allows no sound before that.

import { audioReport, openAudio, resumeAudio, stopAudio } from "./audio.js";

/** How often the game steps between frames. */
const STEP_INTERVAL_MS = 8;
/** The fraction of the progress bar that the download has filled already. */
const DOWNLOAD_PROGRESS = 0.4;
/** The largest song that the player can bring. */
const MAX_FILE_MB = 700;
/** How long the browser gets to save a download, before its memory is freed. */
const DOWNLOAD_LIFETIME_MS = 60_000;
/** Wheel events below this are a touchpad's jitter. */
const MIN_WHEEL_DELTA = 3;

/** Unless the game claims them, these reload the page and move the focus out of the game. */
const BROWSER_KEYS = ["F5", "Tab"];
/** The controls, by `MouseEvent.button`. */
const MOUSE_BUTTONS = ["MouseLeft", "MouseMiddle", "MouseRight"];

/** Steps the game. It is null before the game starts and after it ends. */
let stepGame = null;
/** The events since the last step. */
let events = [];
/** The window's width and height, in device pixels. */
let size = [1, 1];
let isLoaded = false;
/** Whether the player has clicked, tapped or pressed a key. */
let hasHadGesture = false;
/** When the game had both loaded and had a gesture. From then on it expects sound. */
let soundDueAt = null;
/** The canvas's WebGL context. It is null until the game has one, and once it is lost. */
let webgl = null;
/** Whether the gate is up because the game has no picture. */
let isPictureLost = false;
/** Whether full screen is wanted, and waits for the click, key or tap that allows it. */
let isFullScreenWaiting = false;
/** The keys that the game needs, of those that are otherwise left to the browser. */
let claimedKeys = [];
/** Whether the game has taken a press of Ctrl that has not ended. */
let isCtrlHeld = false;
/** The names of the files that the player has brought, until the game takes them. */
let broughtFileNames = [];
/** The content of each file that the game has yet to take, by its kind. */
const fileBytes = new Map();

function element(name) {
  return document.getElementById(`jam-${name}`);
}

// Starting, stepping and stopping

export function query() {
  return JSON.stringify(addressParameters());
}

/** If a parameter is given twice, the last counts. */
function addressParameters() {
  return Object.fromEntries(new URLSearchParams(location.search));
}

export function open(module, workletSource, assets, onReady) {
  const preparations = [
    assets,
    openAudio(module, workletSource, () => queueEvent(performance.now(), "FocusLost")),
    fetchNamedFile("replay"),
    fetchNamedFile("song"),
  ];
  Promise.all(preparations).then(onReady, (error) => fail(error.message));
}

export function run(step) {
  stepGame = step;
  measureWindow();
  // A phone's first frame must not name keys.
  if (matchMedia("(pointer: coarse)").matches) queueEvent(performance.now(), { InUse: "Tap" });
  listen();
  requestAnimationFrame(onAnimationFrame);
  // The game also steps between frames, so that a low frame rate delays no sound or gamepad.
  setInterval(() => advance(), STEP_INTERVAL_MS);
}

function onAnimationFrame() {
  advance({ isFrame: true });
  if (stepGame) requestAnimationFrame(onAnimationFrame);
}

/** Steps the game with all that has happened. `PageUpdate` in game_loop.rs reads the JSON. */
function advance({ isFrame = false, isClosing = false } = {}) {
  if (!stepGame) return;
  // The event for this comes later, and a frame that is drawn before then would crash.
  const hasLostContext = webgl?.isContextLost() ?? false;
  if (hasLostContext) webgl = null;

  if (isLoaded && hasHadGesture) soundDueAt ??= performance.now();

  const update = JSON.stringify({
    now: performance.now(),
    size,
    events,
    audio: audioReport(soundDueAt),
    has_lost_context: hasLostContext,
    is_hidden: document.hidden,
    is_closing: isClosing,
  });
  events = [];
  stepGame(update, isFrame);
}

export function finish() {
  stepGame = null;
  stopAudio();
}

export function fail(message, detail, recording) {
  finish();
  console.error(message, detail ?? "");
  const extras = [reloadButton()];
  // What fails before the game has loaded is most likely something that the address asks for.
  if (!isLoaded) {
    const onclick = () => location.assign(location.pathname);
    extras.push(create("button", { textContent: "Play the normal game", onclick }));
  }
  if (recording) extras.push(downloadLink("crash.json", recording, "Save a replay of the crash"));
  if (detail) {
    const details = create("details", { textContent: detail });
    details.prepend(create("summary", { textContent: "For the game's makers" }));
    extras.push(details);
  }
  showOnGate(message, extras);
}

// The gate

export function show_progress(progress) {
  element("progress").value = DOWNLOAD_PROGRESS + (1 - DOWNLOAD_PROGRESS) * progress;
}

export function show_picture() {
  element("gate").classList.add("aside");
  if (!isLoaded) element("message").textContent = "Loading the music…";
}

export function show_loaded() {
  isLoaded = true;
  element("progress").hidden = true;
  const hasMouse = matchMedia("(hover: hover)").matches;
  element("message").textContent = hasMouse ? "Click or press a key to start" : "Tap to start";
  // A player who has clicked during loading need not click again.
  element("gate").hidden = hasHadGesture;
}

/** Shows the gate with a message, and with `extras` below it in place of its own button. */
function showOnGate(message, extras) {
  element("gate").hidden = false;
  element("gate").classList.remove("aside");
  element("progress").hidden = true;
  element("message").textContent = message;
  element("full-screen")?.remove();
  element("extras")?.remove();
  const box = create("div", { id: "jam-extras" });
  box.append(...extras);
  element("gate").append(box);
}

function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function reloadButton() {
  return create("button", { textContent: "Start again", onclick: () => location.reload() });
}

function isGateShown() {
  return !element("gate").hidden;
}

/**
 * Call this for each click, key press or tap, since only those allow audio to start.
 * Returns true if the gate has used it up. Then the game only learns the device of `control`.
 */
export function offerGestureToGate(control) {
  resumeAudio();
  if (isFullScreenWaiting) enterFullScreen();
  if (!isGateShown()) return false;
  if (!stepGame || isPictureLost) return true;
  hasHadGesture = true;
  if (control) queueEvent(performance.now(), { InUse: control });
  element("gate").hidden = isLoaded;
  return true;
}

// The canvas

export function new_canvas() {
  const oldCanvas = element("canvas");
  const canvas = oldCanvas.cloneNode();
  oldCanvas.replaceWith(canvas);
  return canvas;
}

export function set_has_picture(hasPicture) {
  // This gives the context that the game has made.
  webgl = hasPicture ? element("canvas").getContext("webgl2") : null;
  // Metal gives a flat varying its first vertex's value, and WebGL's rule of the last is emulated
  // slowly there. Ours are the same at every vertex.
  const provoking = webgl?.getExtension("WEBGL_provoking_vertex");
  provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
  // Before the game has loaded, the gate has other things to say.
  if (!isLoaded || isPictureLost === !hasPicture) return;

  isPictureLost = !hasPicture;
  if (isPictureLost) {
    const message = "The browser has taken the picture away. The game is paused until it is back.";
    showOnGate(message, [reloadButton()]);
  } else {
    hasHadGesture = true;
    element("gate").hidden = true;
  }
}

function measureWindow() {
  size = [Math.round(innerWidth * devicePixelRatio), Math.round(innerHeight * devicePixelRatio)];
  queueEvent(performance.now(), { Display: { density: devicePixelRatio, ...safeAreaInsets() } });
}

/** How far a notch or a home bar reaches into the page, in CSS pixels. Only CSS is told that. */
function safeAreaInsets() {
  const probe = document.createElement("div");
  const sides = ["top", "right", "bottom", "left"];
  probe.style.padding = sides.map((side) => `env(safe-area-inset-${side}, 0px)`).join(" ");
  document.body.append(probe);
  const style = getComputedStyle(probe);
  const inset = (side) => parseFloat(style.getPropertyValue(`padding-${side}`)) || 0;
  const insets = {
    top_left_inset: [inset("left"), inset("top")],
    bottom_right_inset: [inset("right"), inset("bottom")],
  };
  probe.remove();
  return insets;
}

function isFullScreen() {
  return Boolean(document.fullscreenElement);
}

export function set_full_screen(on) {
  isFullScreenWaiting = false;
  if (on === isFullScreen()) return;
  if (!document.fullscreenEnabled) {
    reportFullScreenRefusal();
  } else if (on) {
    enterFullScreen();
  } else {
    document.exitFullscreen().catch(reportFullScreenRefusal);
  }
}

/**
 * A browser allows full screen only just after a click, a key or the lifting of a finger. So a wish
 * that comes at launch, or as a finger lands, waits for the next of those.
 */
function enterFullScreen() {
  isFullScreenWaiting = navigator.userActivation?.isActive === false;
  if (isFullScreenWaiting) return;
  document.documentElement.requestFullscreen().catch(reportFullScreenRefusal);
}

/** The game's setting has to go back to the truth. */
function reportFullScreenRefusal() {
  queueEvent(performance.now(), { FullScreen: isFullScreen() });
  notify("This browser does not allow full screen here.");
}

// The keyboard, the mouse and fingers

/** Keeps an event for the next step. `at` is the page time at which it happened. */
export function queueEvent(at, event) {
  events.push({ at, event });
}

/** Has the game show the player a notice. */
export function notify(text) {
  queueEvent(performance.now(), { Notice: text });
}

/** Steps the game with an event at once, so that its sound is not delayed. */
function sendEvent(at, event) {
  queueEvent(at, event);
  advance();
}

function listen() {
  // Only a listener that is not passive may call `preventDefault`.
  const on = (target, name, handler) => target.addEventListener(name, handler, { passive: false });

  on(window, "resize", measureWindow);
  on(window, "keydown", onKeyDown);
  on(window, "keyup", onKeyUp);
  on(window, "mousedown", onMouseDown);
  on(window, "mouseup", onMouseUp);
  on(window, "pointerdown", onPointerDown);
  on(window, "pointermove", onPointerMove);
  on(window, "pointerup", onPointerUp);
  on(window, "pointercancel", onPointerUp);
  // An iPhone allows audio for this event, and not reliably for the pointer's.
  on(window, "touchend", resumeAudio);
  on(window, "wheel", onWheel);
  on(window, "contextmenu", onContextMenu);
  // Without this, the browser allows no drop.
  on(window, "dragover", (event) => event.preventDefault());
  on(window, "drop", onDrop);

  // A call from the game can raise these two. They are only queued, so as not to enter it twice.
  on(window, "blur", (event) => {
    isCtrlHeld = false;
    queueEvent(event.timeStamp, "FocusLost");
  });
  on(document, "fullscreenchange", (event) => {
    queueEvent(event.timeStamp, { FullScreen: isFullScreen() });
  });

  on(document, "visibilitychange", () => {
    // Safari leaves the sound interrupted when the page comes back.
    if (!document.hidden && hasHadGesture) resumeAudio();
    advance();
  });
  // No page can keep Ctrl+W from closing its tab, but it can have the browser ask first.
  on(window, "beforeunload", (event) => {
    if (stepGame && isCtrlHeld) event.preventDefault();
  });
  // A page that is `persisted` can come back by the browser's Back button.
  on(window, "pagehide", (event) => advance({ isClosing: !event.persisted }));
}

export function claim_keys(codes) {
  claimedKeys = codes;
}

/** Whether a key is left to the browser. Once the game has taken Ctrl, it makes no shortcuts. */
function isForBrowser(event) {
  if (event.metaKey || event.target.matches?.("button")) return true;
  if (claimedKeys.includes(event.code)) return false;
  return BROWSER_KEYS.includes(event.code) || (event.ctrlKey && !isCtrlHeld);
}

function onKeyDown(event) {
  if (!stepGame || isForBrowser(event)) return;
  isCtrlHeld = event.ctrlKey;

  // Space and the arrows would scroll the page around the game's iframe.
  event.preventDefault();
  if (offerGestureToGate(event.code) || event.repeat) return;
  sendEvent(event.timeStamp, { Down: { control: event.code, label: event.key } });
}

function onKeyUp(event) {
  isCtrlHeld &&= event.ctrlKey;
  sendEvent(event.timeStamp, { Up: event.code });
}

/** Where a mouse or pointer event is, in fractions of the window. */
function positionOf(event) {
  return [event.clientX / innerWidth, event.clientY / innerHeight];
}

function onMouseDown(event) {
  // An iframe gets no keys until it has the focus.
  window.focus();
  // The page's own button starts the game by a made-up click, which tells of no device.
  if (offerGestureToGate(event.isTrusted ? "MouseLeft" : null)) return;
  queueEvent(event.timeStamp, { Mouse: positionOf(event) });
  sendEvent(event.timeStamp, { Down: { control: MOUSE_BUTTONS[event.button], label: null } });
}

function onMouseUp(event) {
  sendEvent(event.timeStamp, { Up: MOUSE_BUTTONS[event.button] });
}

/** Any other pointer, be it a finger or a pen, counts as a finger. */
function isMouse(event) {
  return event.pointerType === "mouse";
}

function sendTouch(event, phase) {
  const touch = { finger: event.pointerId, phase, position: positionOf(event) };
  sendEvent(event.timeStamp, { Touch: touch });
}

function onPointerDown(event) {
  if (isMouse(event)) return;
  // Otherwise the browser would follow up with the events of a mouse.
  event.preventDefault();
  window.focus();
  if (!isGateShown()) sendTouch(event, "Down");
}

function onPointerMove(event) {
  if (isMouse(event)) {
    queueEvent(event.timeStamp, { Mouse: positionOf(event) });
  } else if (event.buttons) {
    // A pen that only hovers has no buttons down.
    sendTouch(event, "Moved");
  }
}

function onPointerUp(event) {
  if (isMouse(event)) return;
  // A finger allows audio as it lifts, not as it lands.
  if (offerGestureToGate("Tap")) return;
  sendTouch(event, event.type === "pointercancel" ? "Cancelled" : "Up");
}

function onWheel(event) {
  if (!stepGame) return;
  event.preventDefault();
  if (Math.abs(event.deltaY) >= MIN_WHEEL_DELTA) {
    sendEvent(event.timeStamp, { Wheel: Math.sign(event.deltaY) });
  }
}

function onContextMenu(event) {
  // While the game runs, the right button is one of its controls.
  if (stepGame) event.preventDefault();
}

function onDrop(event) {
  event.preventDefault();
  readBroughtFiles([...event.dataTransfer.files]);
}

// Files

/** Fetches the file that the address names, as in `?song=mine.ogg`. It must lie on this host. */
async function fetchNamedFile(kind) {
  const name = addressParameters()[kind];
  if (!name) return;
  const response = await fetch(name, { mode: "same-origin" }).catch(() => null);
  if (!response?.ok) {
    throw new Error(
      `The ${kind} "${name}" cannot be found. It must be on the same site as the game.`,
    );
  }
  const bytes = await response.arrayBuffer().catch(() => {
    throw new Error(`The download of the ${kind} "${name}" broke off. Check your connection.`);
  });
  fileBytes.set(kind, new Uint8Array(bytes));
}

/** Reads a song's files, which the player has chosen or dropped. The game takes them later. */
async function readBroughtFiles(files) {
  if (files.length === 0) return;
  const what = files.length === 1 ? files[0].name : "That song";
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_FILE_MB * 1e6) {
    notify(`${what} is too large. The limit is ${MAX_FILE_MB} MB.`);
    return;
  }
  try {
    const contents = await Promise.all(files.map((file) => file.arrayBuffer()));
    broughtFileNames = files.map((file) => file.name);
    for (const [index, name] of broughtFileNames.entries()) {
      fileBytes.set(`file ${name}`, new Uint8Array(contents[index]));
    }
  } catch {
    notify(`${what} cannot be opened.`);
  }
}

export function choose_file(accept) {
  const input = document.createElement("input");
  input.type = "file";
  input.multiple = true;
  input.accept = accept;
  input.onchange = () => readBroughtFiles([...input.files]);
  input.click();
}

export function take_file_names() {
  return broughtFileNames.splice(0);
}

export function take_bytes(kind) {
  const bytes = fileBytes.get(kind);
  fileBytes.delete(kind);
  return bytes;
}

function downloadLink(fileName, content, text) {
  const href = URL.createObjectURL(new Blob([content]));
  return create("a", { href, download: fileName, textContent: text });
}

export function download(fileName, content) {
  const link = downloadLink(fileName, content, "");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFETIME_MS);
}
