// Runs in the audio thread. See worklet.rs.
registerProcessor("jam", class extends AudioWorkletProcessor {
  constructor({ processorOptions: { module } }) {
    super();
    const imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      (imports[from] ??= {})[name] = () => { throw new Error(`the mixer called ${name}`); };
    }
    const wasm = (this.wasm = new WebAssembly.Instance(module, imports).exports);
    this.port.onmessage = ({ data }) => {
      const isSound = data instanceof Float32Array;
      const address = isSound ? wasm.jam_room_for_sound(data.length / 2) : wasm.jam_room_for_message(data.length);
      new data.constructor(wasm.memory.buffer, address >>> 0, data.length).set(data);
      if (!isSound) wasm.jam_take_message();
    };
  }

  process(_, [[left, right]]) {
    const first = this.wasm.jam_render(currentFrame, left.length) >>> 2;
    // A view is empty once the memory has grown.
    if (!this.samples?.length) this.samples = new Float32Array(this.wasm.memory.buffer);
    for (let frame = 0; frame < left.length; frame++) {
      left[frame] = this.samples[first + 2 * frame];
      right[frame] = this.samples[first + 2 * frame + 1];
    }
    return true;
  }
});
