// Answers the functions of c/host.h, by turning addresses into values and errors into numbers.
import { bytesOf, type Heap } from "./heap.js";
import type { System } from "./system.js";

/** The values of HostResult. */
const OK = 0;
const ABSENT = 1;
const RESULTS: Record<string, number> = { ENOENT: 1, ENOTDIR: 1, EACCES: 2, EPERM: 2, EEXIST: 3 };
const OTHER = 4;
const FACT_COUNT = 10;

type Import = (...words: number[]) => number;

export function createHost(heap: Heap, system: System, findFile: Import): Record<string, Import> {
  let lastProblem = "";
  const text = (start: number) => heap.textAt(start);
  const load = (start: number) => heap.words[start / 4];
  const store = (start: number, ...words: number[]) => heap.words.set(words, start / 4);

  function attempt(action: (...words: number[]) => unknown): Import {
    return (...words) => {
      try {
        return action(...words) === false ? ABSENT : OK;
      } catch (error) {
        const { code = "", message } = error as { code?: string; message: string };
        // Node writes "EISDIR: the words, open 'path'", and the caller names the path itself.
        lastProblem = message.replace(/^E[A-Z]+: ([^,]*).*/s, "$1");
        return RESULTS[code] ?? OTHER;
      }
    };
  }

  function answer(find: (argument: string) => string | undefined): Import {
    return (argument) => {
      let start = 0;
      attempt(() => {
        const found = find(text(argument));
        start = found ? heap.put(found).start : 0;
      })();
      return start;
    };
  }

  return {
    examine: attempt((path, start) => {
      const facts = system.examine(text(path));
      const fields = new BigUint64Array(heap.memory.buffer, start, FACT_COUNT);
      fields.fill(0n).set(facts?.map(BigInt) ?? []);
      return facts !== undefined;
    }),
    read: attempt((path, offset, room, size) =>
      store(size, system.read(text(path), offset, heap.view(room, load(size)))),
    ),
    list: attempt((folder, names) =>
      store(names, heap.put([...system.list(text(folder)), ""].join("\0")).start),
    ),
    create: attempt((path, bytes, size, model) => {
      const [permissions, owner, group] = heap.fieldsAt(model, 3);
      const like = model ? { permissions, owner, group } : undefined;
      system.create(text(path), heap.view(bytes, size), like);
    }),
    overwrite: attempt((path, bytes, size) => system.overwrite(text(path), heap.view(bytes, size))),
    rename: attempt((from, to) => system.rename(text(from), text(to))),
    remove: attempt((path) => system.remove(text(path))),
    make_folder: attempt((path) => system.makeFolder(text(path))),
    print: attempt((stream, bytes, size) => system.print(stream, heap.view(bytes, size))),
    read_input: attempt((room, size) => store(size, system.readInput(heap.view(room, load(size))))),
    is_terminal: (stream) => Number(system.isTerminal(stream)),
    milliseconds: () => Date.now(),
    follow_link: answer((path) => system.followLink(path)),
    resolve: answer((path) => system.resolve(path)),
    variable: answer((name) => system.variable(name)),
    program: answer(() => system.program),
    last_problem: answer(() => lastProblem),
    decode_picture: attempt((bytes, size, shape, pixels) => {
      const { width, height, data } = system.decodePicture(heap.view(bytes, size).slice());
      store(shape, width, height);
      store(pixels, heap.put(bytesOf(data as Uint8Array)).start);
    }),
    encode_picture: attempt((pixels, shape, bytes, size) => {
      const [width, height] = heap.fieldsAt(shape, 2);
      const data = heap.view(pixels, 4 * width * height);
      const encoded = system.encodePicture({ width, height, data });
      store(size, encoded.length);
      store(bytes, heap.put(encoded).start);
    }),
    find_file: findFile,
  };
}
