// A shader in a link. It rides in the fragment, which a browser never sends to a server.

const PREFIX = "#shader=";

export function fragmentOf(source: string): string {
  return PREFIX + encodeURIComponent(source.toWellFormed());
}

/** Undefined if the fragment holds no shader. Throws if it was cut short on its way. */
export function sourceOf(fragment: string): string | undefined {
  return fragment.startsWith(PREFIX)
    ? decodeURIComponent(fragment.slice(PREFIX.length))
    : undefined;
}
