// The files that `arithmoscope lab` computes from a painter.

const TYPES = { F32: Float32Array, I32: Int32Array, U8: Uint8Array };

export async function fetched(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} is missing from the folder (${response.status})`);
  return response;
}

/** The arrays of a safetensors file by name, as nested lists whose last axis is a typed array. */
export async function loadArrays(name) {
  const file = await (await fetched(name)).arrayBuffer();
  const start = 8 + new DataView(file).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(file.slice(8, start)));
  const read = ({ dtype, shape, data_offsets: [from, to] }) =>
    nested(new TYPES[dtype](file.slice(start + from, start + to)), shape);
  return Object.fromEntries(Object.entries(header).map(([key, entry]) => [key, read(entry)]));
}

export function nested(flat, [count, ...rest]) {
  if (!rest.length) return flat;
  const size = flat.length / count;
  return Array.from({ length: count }, (_, i) => nested(flat.subarray(i * size, (i + 1) * size), rest));
}
