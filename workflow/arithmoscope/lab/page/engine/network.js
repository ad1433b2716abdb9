// The painter's graphs in onnxruntime-web. The page calls these functions through the worker.

import { loadArrays, loadFile, nested } from "../assets.js";
import * as ort from "../runtime/ort.js";
import { editedVector, editedWeight, gains } from "./edits.js";

const LOWEST_RESULT = -9;
const sessions = {};
let arrays;

/** Load the runtime, and the painter whose files are in `folder`. */
export async function load(folder) {
  ort.env.wasm.numThreads = 1; // threads need headers that a static host may not send
  ort.env.wasm.wasmBinary = await loadFile("runtime/ort.wasm", (bytes) =>
    WebAssembly.validate(bytes) ? bytes : Promise.reject(),
  );
  arrays = await loadArrays(`${folder}/engine.safetensors`);
  for (const name of ["encode", "trunk", "decode", "read"]) {
    sessions[name] = await loadFile(`${folder}/${name}.onnx`, (bytes) => ort.InferenceSession.create(bytes));
  }
}

/** The symbols read in three images, and for each edit the units' activity, the painting and its answer. */
export async function look(images, edits) {
  const [a, op, b] = images.map((image) => tensor([image], [1, 28, 28]));
  const { fused, symbols } = await sessions.encode.run({ a, op, b });
  const variants = [];
  for (const edit of edits) {
    const { activity, painting, answers } = await answer([fused.data], edit);
    variants.push({ activity: activity.data, painting: painting.data, answer: answers[0] });
  }
  return { readings: nested(symbols.data, symbols.dims)[0].map(reading), variants };
}

/** The answers to a run of the held-out sums. */
export async function score(edit, start, stop) {
  return (await answer(arrays.fused.slice(start, stop), edit)).answers;
}

/** What is painted when one unit has this activity and the rest have none, less what is painted with none. */
export async function footprint(unit, strength) {
  const paintings = [];
  for (const level of [strength, 0]) {
    const gain = new Float32Array(arrays.weight.length);
    const { trunk } = await runTrunk(arrays.fused.slice(0, 1), arrays.weight, gain, gain.with(unit, level));
    paintings.push((await sessions.decode.run({ trunk })).painting.data);
  }
  return paintings[0].map((ink, at) => ink - paintings[1][at]);
}

async function answer(fused, edit) {
  const gain = gains(arrays.weight.length, edit);
  const { activity, trunk } = await runTrunk(fused, editedWeight(arrays.weight, edit), gain, gain.map(() => 0));
  const edited = nested(trunk.data, trunk.dims).map((t) => editedVector(t, arrays.mean, edit));
  const { painting } = await sessions.decode.run({ trunk: tensor(edited) });
  const { closeness } = await sessions.read.run({ painting });
  const answers = nested(closeness.data, closeness.dims).map((row) => argmax(row) + LOWEST_RESULT);
  return { activity, painting, answers };
}

function runTrunk(fused, weight, gain, offset) {
  const vector = (values) => tensor([values], [values.length]);
  return sessions.trunk.run({ fused: tensor(fused), weight: tensor(weight), gain: vector(gain), offset: vector(offset) });
}

function tensor(rows, shape = [rows.length, rows[0].length]) {
  const flat = new Float32Array(rows.length * rows[0].length);
  rows.forEach((row, i) => flat.set(row, i * row.length));
  return new ort.Tensor("float32", flat, shape);
}

function reading(logits) {
  const symbol = argmax(logits);
  return { symbol, confidence: 1 / logits.reduce((sum, logit) => sum + Math.exp(logit - logits[symbol]), 0) };
}

const argmax = (values) => values.indexOf(Math.max(...values));
