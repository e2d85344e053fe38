// Small helpers for the page. Text from a shader or the compiler is only ever set as text.

export function element<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Copies the text, and says on the button how that went. */
export async function copy(button: HTMLElement, text: string): Promise<void> {
  button.dataset.label ??= button.textContent ?? "";
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    button.textContent = "The browser refused";
  }
  setTimeout(() => {
    button.textContent = button.dataset.label ?? "";
  }, 2000);
}

export function download(name: string, contents: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The item that an arrow, Home or End key leads to from this one. Undefined for another key. */
export function neighbour<Item>(items: Item[], item: Item, key: string): Item | undefined {
  const at = items.indexOf(item);
  const steps: Record<string, number> = {
    ArrowLeft: at - 1,
    ArrowUp: at - 1,
    ArrowRight: at + 1,
    ArrowDown: at + 1,
    Home: 0,
    End: -1,
  };
  return key in steps ? items.at(steps[key] % items.length) : undefined;
}
