// Times the scene in wasm, for scene.rs. It prints a list of runs as JSON.

const [file, ...numbers] = process.argv.slice(2);
const [mixers, rounds, blockLength, blocks] = numbers.map(Number);
const wasm = new WebAssembly.Module(require("fs").readFileSync(file));
// The module imports some of a page's functions, which the scene never calls.
const imports = {};
for (const { module, name } of WebAssembly.Module.imports(wasm)) {
  imports[module] ??= {};
  imports[module][name] = () => {
    throw new Error(`the scene called ${name}`);
  };
}
const scene = new WebAssembly.Instance(wasm, imports).exports;

const runs = [];
for (let round = 0; round < rounds; round++) {
  for (let mixer = 0; mixer < mixers; mixer++) {
    scene.open(mixer, blockLength);
    const seconds = [];
    for (let block = 0; block < blocks; block++) {
      scene.steer();
      const began = performance.now();
      scene.render();
      seconds.push((performance.now() - began) / 1000);
    }
    runs.push([seconds, scene.level(), scene.checksum() >>> 0]);
  }
}
console.log(JSON.stringify(runs));
