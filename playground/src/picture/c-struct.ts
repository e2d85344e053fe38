// What an application uploads if it copies a C struct that has a cbuffer's members, in their order.
import type { Shape } from "./numbers";

const SCALAR_SIZE = 4;

/** C packs 32-bit scalars end to end. The rest of the buffer is zeros. */
export function packedBytes(members: [Shape, string[]][], bufferSize: number): Uint8Array {
  const scalars = members.flatMap(([{ scalar }, values]) =>
    values.map((value) => ({ isFloat: scalar === "float", value: Number(value) })),
  );
  const view = new DataView(new ArrayBuffer(Math.max(scalars.length * SCALAR_SIZE, bufferSize)));
  for (const [index, { isFloat, value }] of scalars.entries()) {
    view[isFloat ? "setFloat32" : "setInt32"](index * SCALAR_SIZE, value, true);
  }
  return new Uint8Array(view.buffer);
}
