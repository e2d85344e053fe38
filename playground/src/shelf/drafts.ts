// Everything that a person typed, by the shader that it was typed into. It is saved on each
// keystroke, in this browser alone.
import { Store } from "./store";

const OPEN = "hlspv-open";

export const drafts = new Store("hlspv:");
/** What the user has called their own shaders. */
export const names = new Store("hlspv-name:");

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
