// A shader or a lesson in a link. It rides in the fragment, which a browser never sends to a server.
// A shader's length comes before its text, so that a link that has lost its end can be told.

const LESSON = "#lesson=";
/** The links of release 0.2.0 have no length. */
const SHADER = /^#shader(?::(\d*))?(?:=(.*))?$/s;

export function fragmentOf(source: string): string {
  return `#shader:${source.length}=${encodeURIComponent(source.toWellFormed())}`;
}

export function lessonFragment(id: string): string {
  return LESSON + id;
}

/** Leaves out each run of escapes that is not whole. */
function salvage(encoded: string): string {
  return encoded.replace(/%[0-7][\dA-F]|(%[89A-F][\dA-F])+|%[\dA-F]?/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return "";
    }
  });
}

/** Undefined if the fragment holds no shader. */
export function shaderIn(fragment: string): { source: string; isCut: boolean } | undefined {
  const parts = fragment.match(SHADER);
  if (!parts) {
    return undefined;
  }
  const [, length, encoded] = parts;
  try {
    const source = decodeURIComponent(encoded ?? "");
    return { source, isCut: encoded === undefined || source.length < Number(length ?? 0) };
  } catch {
    return { source: salvage(encoded), isCut: true };
  }
}
