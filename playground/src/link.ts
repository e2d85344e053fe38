// A shader or a lesson in a link. It rides in the fragment, which a browser never sends to a server.

const SHADER = "#shader=";
const LESSON = "#lesson=";

export function fragmentOf(source: string): string {
  return SHADER + encodeURIComponent(source.toWellFormed());
}

export function lessonFragment(id: string): string {
  return LESSON + id;
}

/** Undefined if the fragment holds no shader. */
export function sourceOf(fragment: string): string | undefined {
  if (!fragment.startsWith(SHADER)) {
    return undefined;
  }
  try {
    return decodeURIComponent(fragment.slice(SHADER.length));
  } catch {
    return "// The shader in this link is damaged. Was the link cut short?\n";
  }
}
