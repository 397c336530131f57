// The page's audio context, and the messages to and from the mixer in its worklet.
//
// page.rs describes the exports that the game calls.

/** The mixer's sample rate. The browser resamples if its device has another. */
const SAMPLE_RATE = 48000;

const audio = {
  context: null,
  /** Sends messages to the worklet. */
  port: null,
  /** What the worklet has measured for the meters, oldest first. */
  readings: [],
  /** The arrays that the worklet has emptied and sent back. */
  spareSamples: [],
  /** The worklet's latest report on its streamed songs, until the game takes it. */
  streamReport: null,
  /** Why there can be no sound. */
  problem: null,
};

/**
 * Starts the mixer in an audio worklet. If that fails, the game plays without sound.
 * `onInterrupted` is called when the system takes the sound away, as for a phone call.
 */
export async function openAudio(module, workletSource, onInterrupted) {
  try {
    // An iPhone's silent switch mutes any other type of session.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    const context = new AudioContext({ sampleRate: SAMPLE_RATE, latencyHint: "interactive" });
    audio.context = context;
    let wasRunning = false;
    context.onstatechange = () => {
      // Safari calls that state "interrupted", and its older versions "suspended".
      if (wasRunning && context.state !== "running" && audio.context) onInterrupted();
      wasRunning = context.state === "running";
    };
    if (!context.audioWorklet) throw new Error("a page needs HTTPS for it");

    const script = new Blob([workletSource], { type: "text/javascript" });
    await context.audioWorklet.addModule(URL.createObjectURL(script));
    const node = new AudioWorkletNode(context, "jam", {
      numberOfInputs: 0,
      outputChannelCount: [2],
      processorOptions: { module },
    });
    node.onprocessorerror = () => {
      audio.problem = "the mixer has failed";
    };
    node.connect(context.destination);
    audio.port = node.port;
    audio.port.onmessage = ({ data: { readings, streamReport, spareSamples } }) => {
      if (spareSamples) keepSpareSamples(spareSamples);
      if (readings) keepReadings(readings);
      if (streamReport) audio.streamReport = streamReport;
    };
  } catch (error) {
    audio.problem = error.message;
  }
}

/** Starts or restarts the sound. The first time, a browser allows that only for a gesture. */
export function resumeAudio() {
  if (audio.context && audio.context.state !== "running") {
    // If the browser refuses, the next gesture tries again.
    audio.context.resume().catch(() => {});
  }
}

/**
 * Ends the sound for good. The context is only suspended: WebKitGTK 2.50 crashes the page if one is
 * closed while its first audible block is being mixed, as when a game ends right at its start.
 */
export function stopAudio() {
  audio.context?.suspend();
  audio.context = null;
}

/** `AudioReport` in audio.rs reads this. */
export function audioReport(allowedAt) {
  return { allowed_at: allowedAt, problem: audio.problem, running: contextState() };
}

/** `ContextState` in page_audio.rs reads this. It is null unless audio is playing. */
function contextState() {
  const { context, problem } = audio;
  if (context?.state !== "running" || problem) return null;
  const { performanceTime, contextTime } = context.getOutputTimestamp();
  if (!(contextTime > 0)) return null;
  return {
    timestamp: { page_time: performanceTime, context_time: contextTime },
    mixing_time: context.currentTime,
    base_latency: context.baseLatency || 0,
    output_latency: context.outputLatency || 0,
  };
}

// These two are given a view into the game's memory, which cannot be handed over. So a copy of it is.

export function post_samples(samples) {
  const spare = audio.spareSamples.pop();
  const copy = spare?.length === samples.length ? spare : new Float32Array(samples.length);
  copy.set(samples);
  audio.port?.postMessage(copy, [copy.buffer]);
}

export function post_message(json) {
  const copy = json.slice();
  audio.port?.postMessage(copy, [copy.buffer]);
}

/** Only arrays that are as small as a streamed song's pages are worth keeping. */
function keepSpareSamples(samples) {
  const MAX_LENGTH = 32_768;
  if (samples.length <= MAX_LENGTH) {
    audio.spareSamples.push(samples);
  }
}

/** A hidden page takes no readings, so only those of the last few seconds are kept. */
function keepReadings(json) {
  const MAX_KEPT = 400;
  if (audio.readings.push(json) > MAX_KEPT) {
    audio.readings.shift();
  }
}

export function take_readings() {
  return audio.readings.shift();
}

export function take_stream_report() {
  const report = audio.streamReport;
  audio.streamReport = null;
  return report;
}
