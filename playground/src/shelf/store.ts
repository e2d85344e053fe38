// Texts by name, in this browser's storage. Each has a key of its own, so that two tabs never
// write over each other's.

export class Store {
  /** What the browser refused to store. It lasts until the page closes. */
  private readonly refused = new Map<string, string>();

  constructor(private readonly prefix: string) {}

  all(): Map<string, string> {
    return new Map([...this.stored(), ...this.refused]);
  }

  get(name: string): string | undefined {
    try {
      return this.refused.get(name) ?? localStorage.getItem(this.prefix + name) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Returns whether the text will still be there after the page has closed. */
  set(name: string, text: string): boolean {
    try {
      localStorage.setItem(this.prefix + name, text);
      this.refused.delete(name);
      return true;
    } catch {
      this.refused.set(name, text);
      return false;
    }
  }

  delete(name: string): void {
    this.refused.delete(name);
    try {
      localStorage.removeItem(this.prefix + name);
    } catch {
      // A browser that stores nothing has nothing to remove.
    }
  }

  /** Tells of what another tab stores. The text is null if it was deleted. */
  watch(changed: (name: string, text: string | null) => void): void {
    window.addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.prefix)) {
        changed(key.slice(this.prefix.length), newValue);
      }
    });
  }

  private stored(): [string, string][] {
    try {
      const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(this.prefix));
      return entries.map(([key, text]) => [key.slice(this.prefix.length), text]);
    } catch {
      return [];
    }
  }
}
