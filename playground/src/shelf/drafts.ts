// Everything that a person typed, by the shader that it was typed into. It is saved on each
// keystroke, in this browser alone.

const PREFIX = "hlspv:";
const OPEN = "hlspv-open";

/** The drafts that the browser refused to store. They last until the page closes. */
const written = new Map<string, string>();

function stored(): Map<string, string> {
  try {
    const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return new Map(entries.map(([key, source]) => [key.slice(PREFIX.length), source]));
  } catch {
    return new Map();
  }
}

export function drafts(): Map<string, string> {
  return new Map([...stored(), ...written]);
}

/** Returns whether the draft will still be there after the page has closed. */
export function saveDraft(id: string, source: string): boolean {
  try {
    localStorage.setItem(PREFIX + id, source);
    written.delete(id);
    return true;
  } catch {
    written.set(id, source);
    return false;
  }
}

/** The shader that this tab last opened, even before a reload. */
export function openInTab(): string | null {
  try {
    return sessionStorage.getItem(OPEN);
  } catch {
    return null;
  }
}

export function rememberOpen(id: string): void {
  try {
    sessionStorage.setItem(OPEN, id);
  } catch {
    // A reload then goes by the address alone.
  }
}

/** Tells of what is typed in another tab, so that this one never saves an older text over it. */
export function watchDrafts(changed: (id: string, source: string) => void): void {
  window.addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(PREFIX) && newValue !== null) {
      changed(key.slice(PREFIX.length), newValue);
    }
  });
}
