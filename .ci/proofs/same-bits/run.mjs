// Runs the program's WebAssembly build: node run.mjs FILE.wasm
import { readFileSync } from "node:fs";

const print = (start, length) =>
  process.stdout.write(new TextDecoder().decode(new Uint8Array(instance.exports.memory.buffer, start, length)));
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print } });
process.exitCode = instance.exports.main(0, 0);
