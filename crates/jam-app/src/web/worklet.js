// Runs the game's mixer in the browser's audio thread. worklet.rs has the functions that it calls.

const CHANNELS = 2;

/**
 * Makes an instance of the game's module. Its imports are the page's functions, which do not exist
 * in this thread. The mixer needs none of them, so each gets a stand-in that throws.
 */
function instantiate(module) {
  const imports = {};
  for (const { module: namespace, name } of WebAssembly.Module.imports(module)) {
    imports[namespace] ??= {};
    imports[namespace][name] = () => {
      throw new Error(`the mixer called ${name}`);
    };
  }
  return new WebAssembly.Instance(module, imports);
}

/** wasm returns an address as a signed 32-bit number, which is negative beyond 2 GB. */
function unsigned(address) {
  return address >>> 0;
}

class MixerProcessor extends AudioWorkletProcessor {
  constructor(options) {
    super();
    this.wasm = instantiate(options.processorOptions.module).exports;
    /** All of the instance's memory, seen as samples. */
    this.samples = new Float32Array(0);
    this.port.onmessage = ({ data }) => {
      if (data instanceof Float32Array) {
        this.takeSound(data);
      } else {
        this.takeMessage(data);
      }
    };
  }

  takeSound(samples) {
    const address = unsigned(this.wasm.jam_room_for_sound(samples.length / CHANNELS));
    new Float32Array(this.wasm.memory.buffer, address, samples.length).set(samples);
    // The page uses it again. As garbage, a streamed song's would pile up to tens of megabytes.
    this.port.postMessage({ spareSamples: samples }, [samples.buffer]);
  }

  takeMessage(json) {
    const address = unsigned(this.wasm.jam_room_for_message(json.length));
    new Uint8Array(this.wasm.memory.buffer, address, json.length).set(json);
    this.wasm.jam_take_message();
  }

  /** Sends the page the message of `length` bytes that has just been written, if there is one. */
  send(kind, length) {
    if (length > 0) {
      const address = unsigned(this.wasm.jam_message_address());
      const json = new Uint8Array(this.wasm.memory.buffer, address, length).slice();
      this.port.postMessage({ [kind]: json }, [json.buffer]);
    }
  }

  /** The browser calls this for each block. `currentFrame` is the context's position. */
  process(_inputs, outputs) {
    const [left, right] = outputs[0];
    const address = unsigned(this.wasm.jam_render(currentFrame, left.length));
    // A view becomes empty when the memory grows.
    if (this.samples.length === 0) {
      this.samples = new Float32Array(this.wasm.memory.buffer);
    }
    // The mixer interleaves the channels, and the browser wants them apart.
    const first = address / Float32Array.BYTES_PER_ELEMENT;
    for (let frame = 0; frame < left.length; frame++) {
      left[frame] = this.samples[first + CHANNELS * frame];
      right[frame] = this.samples[first + CHANNELS * frame + 1];
    }
    this.send("readings", this.wasm.jam_write_readings());
    this.send("streamReport", this.wasm.jam_write_stream_report());
    // Keeps the processor running.
    return true;
  }
}

registerProcessor("jam", MixerProcessor);
