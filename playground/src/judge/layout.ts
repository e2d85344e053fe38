// Where a constant buffer's members lie, from reflection.
import type { Layout } from "../picture/inputs";
import { need } from "./hint";
import type { Subject } from "./subject";

/** A member that is no struct. */
export interface Field {
  name: string;
  type: string;
  /** The byte at which each of its scalars lies. A matrix's are taken as if it had no gaps. */
  offsets: number[];
}

function fieldsOf(name: string, layout: Layout, start: number): Field[] {
  const { type, members, element, count = 0, stride = 0 } = layout;
  if (members) {
    // The schema gives a member the keys of a layout as well, which its generated type lacks.
    return members.flatMap((member) =>
      fieldsOf(member.name ?? "", member as unknown as Layout, start + member.offset),
    );
  }
  const [, rows = 1, columns = 1] = type.match(/([1-4])(?:x([1-4]))?$/) ?? [];
  const offsets = element
    ? Array.from({ length: count }, (_, at) => fieldsOf(name, element, start + at * stride))
        .flat()
        .flatMap((field) => field.offsets)
    : Array.from({ length: Number(rows) * Number(columns) }, (_, at) => start + 4 * at);
  return [{ name, type, offsets }];
}

/** The shader's one constant buffer, however it is declared. */
export function bufferOf(subject: Subject): { name: string; size: number; fields: Field[] } {
  const buffers = subject.resources.filter((resource) => resource.layout);
  const names = new Set(buffers.map(({ name }) => name));
  need(names.size < 2, "Keep all the constants in one buffer.");
  const [buffer] = buffers;
  need(buffer?.layout, "A stage no longer reads the constant buffer. Keep it at work.");
  const { name, layout } = buffer;
  return { name, size: layout.size, fields: fieldsOf(name, layout, 0) };
}

/** The flags and the file that fill the buffer with these floats, as an application would. */
export function filledWith(subject: Subject, floats: number[]) {
  const { name, size } = bufferOf(subject);
  const bytes = new Float32Array(Math.max(floats.length, Math.ceil(size / 4)));
  bytes.set(floats);
  return { flags: ["--set", `${name}=@bytes`], files: { bytes: new Uint8Array(bytes.buffer) } };
}
