// The page's side of a game: its input, its audio context and its files. See page.rs for each export's contract.
// The page provides #jam-canvas, and #jam-gate with #jam-progress and #jam-message in it.

const element = (name) => document.getElementById(`jam-${name}`);
/** The share of the progress bar that the download has filled. */
const DOWNLOADED = 0.6;
const MAX_FILE_MB = 700;
const MOUSE = ["MouseLeft", "MouseMiddle", "MouseRight"];
/** In the order of the standard gamepad. */
const BUTTONS = ["PadSouth", "PadEast", "PadWest", "PadNorth", "BumperLeft", "BumperRight", "TriggerLeft",
  "TriggerRight", "PadSelect", "PadStart", null, null, "PadUp", "PadDown", "PadLeft", "PadRight"];

let step = null;
let events = [];
let size = [1, 1];
let isLoaded = false;
let hasLostPicture = false;
let fileName = null;
const bytes = new Map();
const sound = { context: null, port: null, allowedAt: null, problem: null };

// Running

export const query = () => JSON.stringify([...new URLSearchParams(location.search)]);

export function open(module, worklet, start) {
  Promise.all([openSound(module, worklet), fetchNamed("replay"), fetchNamed("song")])
    .then(start, (error) => fail(error.message));
}

export function run(callback) {
  step = callback;
  listen();
  const frame = () => {
    advance(true);
    if (step) requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
  // Between frames too, so that a slow picture does not hold up the sounds or the gamepads.
  setInterval(advance, 8);
}

function advance(isFrame = false, isClosing = false) {
  if (!step) return;
  pollGamepads();
  const news = JSON.stringify({
    now: performance.now(), size, events, sound: soundReport(),
    has_lost_picture: hasLostPicture, is_hidden: document.hidden, is_closing: isClosing,
  });
  [events, hasLostPicture] = [[], false];
  step(news, isFrame);
}

export function finish() {
  step = null;
  sound.context?.close();
  sound.context = null;
}

export function fail(message, recording) {
  finish();
  console.error(message);
  element("gate").hidden = false;
  element("progress").hidden = true;
  element("message").textContent = message;
  if (recording) element("message").append(" ", link("crash.json", recording, "Save its recording."));
}

export function show_progress(share) {
  element("progress").value = DOWNLOADED + (1 - DOWNLOADED) * share;
  if (share < 1 || isLoaded) return;
  isLoaded = element("progress").hidden = true;
  const canHover = matchMedia("(hover: hover)").matches;
  element("message").textContent = canHover ? "Click or press a key to start" : "Tap to start";
  element("gate").hidden = sound.allowedAt !== null;
}

// Picture

export function new_canvas() {
  const canvas = element("canvas").cloneNode();
  element("canvas").replaceWith(canvas);
  canvas.addEventListener("webglcontextlost", () => (hasLostPicture ||= canvas.isConnected));
  return canvas;
}

export function set_full_screen(on) {
  const refused = () => events.push([performance.now(), { FullScreen: !!document.fullscreenElement }]);
  if (on === !!document.fullscreenElement) return;
  if (!document.fullscreenEnabled) return refused();
  (on ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(refused);
}

// Sound

async function openSound(module, worklet) {
  try {
    const context = (sound.context = new AudioContext({ sampleRate: 48000, latencyHint: "interactive" }));
    if (!context.audioWorklet) throw new Error("a page needs HTTPS for it");
    await context.audioWorklet.addModule(URL.createObjectURL(new Blob([worklet], { type: "text/javascript" })));
    const options = { numberOfInputs: 0, outputChannelCount: [2], processorOptions: { module } };
    const node = new AudioWorkletNode(context, "jam", options);
    node.onprocessorerror = () => (sound.problem = "the mixer has failed");
    node.connect(context.destination);
    sound.port = node.port;
  } catch (error) {
    sound.problem = error.message;
  }
}

/** Returns whether the gate took the gesture, which the game then does not get. */
function allowSound() {
  if (sound.context?.state !== "running") sound.context?.resume().catch(() => {});
  if (element("gate").hidden) return false;
  sound.allowedAt ??= performance.now();
  element("gate").hidden = isLoaded;
  return true;
}

function soundReport() {
  const { context, allowedAt, problem } = sound;
  const stamp = context?.state === "running" && !problem ? context.getOutputTimestamp() : {};
  return {
    allowed_at: isLoaded ? allowedAt : null, problem,
    heard: stamp.contextTime > 0 ? [stamp.performanceTime, stamp.contextTime] : null,
    mixed: context?.currentTime ?? 0, block: context?.baseLatency ?? 0,
  };
}

function post(view) {
  const copy = view.slice();
  sound.port?.postMessage(copy, [copy.buffer]);
}
export const post_samples = post;
export const post_message = post;

// Input

function send(source, ...list) {
  events.push(...list.map((event) => [source.timeStamp, event]));
  advance();
}

function listen() {
  const on = (target, name, handler) => target.addEventListener(name, handler, { passive: false });
  const place = (event) => [event.clientX / innerWidth, event.clientY / innerHeight];
  const touch = (event, phase) => ({ Touch: [event.pointerId, phase, place(event)] });
  const isMouse = (event) => event.pointerType === "mouse";

  const measure = () => (size = [innerWidth, innerHeight].map((side) => Math.round(side * devicePixelRatio)));
  measure();
  on(window, "resize", measure);
  on(window, "keydown", (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && event.key !== "Control";
    if (!step || isShortcut || ["F5", "Tab"].includes(event.code) || event.target.matches?.("button")) return;
    // Space and the arrows would scroll the page around the frame.
    event.preventDefault();
    if (!allowSound() && !event.repeat) send(event, { Down: [event.code, event.key] });
  });
  on(window, "keyup", (event) => send(event, { Up: event.code }));
  on(window, "mousedown", (event) => {
    window.focus();
    if (!allowSound()) send(event, { Mouse: place(event) }, { Down: [MOUSE[event.button], null] });
  });
  on(window, "mouseup", (event) => send(event, { Up: MOUSE[event.button] }));
  on(window, "pointerdown", (event) => {
    if (isMouse(event)) return;
    // Or the browser would follow up with the events of a mouse.
    event.preventDefault();
    window.focus();
    if (element("gate").hidden) send(event, touch(event, "Down"));
  });
  on(window, "pointermove", (event) => {
    if (isMouse(event)) events.push([event.timeStamp, { Mouse: place(event) }]);
    else if (event.buttons) send(event, touch(event, "Moved"));
  });
  for (const name of ["pointerup", "pointercancel"]) {
    // A finger allows sound only as it lifts.
    on(window, name, (event) => isMouse(event) || allowSound() || send(event, touch(event, "Up")));
  }
  on(window, "wheel", (event) => {
    event.preventDefault();
    if (Math.abs(event.deltaY) >= 3) send(event, { Wheel: Math.sign(event.deltaY) });
  });
  on(window, "contextmenu", (event) => step && event.preventDefault());
  on(window, "dragover", (event) => event.preventDefault());
  on(window, "drop", (event) => {
    event.preventDefault();
    takeFile(event.dataTransfer.files[0]);
  });
  // These can be raised by a call from the game, which must not be entered twice.
  const later = (event, what) => events.push([event.timeStamp, what]);
  on(window, "blur", (event) => later(event, "FocusLost"));
  on(document, "fullscreenchange", (event) => later(event, { FullScreen: !!document.fullscreenElement }));
  on(document, "visibilitychange", () => advance());
  on(window, "pagehide", (event) => advance(false, !event.persisted));
}

/** Any gamepad takes over by a press or a firm push. Only the one in use can be lost. */
const gamepad = { index: null, down: [], stick: [0, 0], isAllowed: true };

function pollGamepads() {
  let pads = [];
  try {
    if (gamepad.isAllowed) pads = [...navigator.getGamepads()];
  } catch {
    gamepad.isAllowed = false;
  }
  const isActive = (pad) => pad?.buttons.some((button) => button.pressed) || Math.hypot(pad?.axes[0], pad?.axes[1]) > 0.3;
  const pad = [pads[gamepad.index], ...pads].find(isActive) ?? pads[gamepad.index];
  if (!pad) {
    if (gamepad.index !== null) events.push([performance.now(), "GamepadLost"]);
    return Object.assign(gamepad, { index: null, down: [], stick: [0, 0] });
  }
  gamepad.index = pad.index;
  BUTTONS.forEach((name, index) => {
    const isDown = pad.buttons[index]?.pressed ?? false;
    if (!name || isDown === (gamepad.down[index] ?? false)) return;
    gamepad.down[index] = isDown;
    if (!(isDown && allowSound())) events.push([pad.timestamp, isDown ? { Down: [name, null] } : { Up: name }]);
  });
  const stick = [pad.axes[0] ?? 0, pad.axes[1] ?? 0];
  if (String(stick) !== String(gamepad.stick)) events.push([pad.timestamp, { Stick: (gamepad.stick = stick) }]);
}

// Files

/** Fetches the file that the address names for `kind`, which must lie on this host. */
async function fetchNamed(kind) {
  const name = new URLSearchParams(location.search).get(kind);
  if (!name) return;
  const response = await fetch(name, { mode: "same-origin" }).catch(() => null);
  if (!response?.ok) throw new Error(`The ${kind} ${name} cannot be fetched. It must lie on the same host as the game.`);
  bytes.set(kind, new Uint8Array(await response.arrayBuffer()));
}

async function takeFile(file) {
  if (!file) return;
  try {
    if (file.size > MAX_FILE_MB * 1e6) throw new Error(`it is larger than the limit of ${MAX_FILE_MB} MB.`);
    bytes.set("file", new Uint8Array(await file.arrayBuffer()));
    fileName = file.name;
  } catch (error) {
    events.push([performance.now(), { Notice: `${file.name} cannot be read: ${error.message}` }]);
  }
}

export function choose_file() {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: "audio/*,.ogg,.flac,.m4a,.aiff" });
  input.onchange = () => takeFile(input.files[0]);
  input.click();
}

export function take_file_name() {
  const name = fileName;
  fileName = null;
  return name;
}

export function take_bytes(kind) {
  const taken = bytes.get(kind);
  bytes.delete(kind);
  return taken;
}

function link(name, content, textContent) {
  const href = URL.createObjectURL(new Blob([content]));
  return Object.assign(document.createElement("a"), { href, download: name, textContent });
}

export function download(name, content) {
  const anchor = link(name, content, "");
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

function withStorage(work) {
  try {
    return work(localStorage);
  } catch (error) {
    throw error.name === "QuotaExceededError" ? "its storage is full" : "it denies this page storage";
  }
}
export const read_item = (key) => withStorage((storage) => storage.getItem(key));
export const write_item = (key, text) =>
  withStorage((storage) => (text === undefined ? storage.removeItem(key) : storage.setItem(key, text)));
