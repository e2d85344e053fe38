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

/**
 * Fills a menu and selects a value, which comes last if it is not among the others. `none` labels
 * a first option with an empty value. Options that are right already stay, so an open menu does.
 */
export function setOptions(
  menu: HTMLSelectElement,
  values: string[],
  chosen: string,
  none?: string,
): void {
  const all = [...new Set([...(none ? [""] : []), ...values, chosen])];
  if (all.length !== menu.length || all.some((value, at) => value !== menu.options[at].value)) {
    menu.replaceChildren(...all.map((value) => new Option(value || none, value)));
  }
  menu.value = chosen;
}

/** Scrolls a box, and nothing around it, to the first of some parts, unless one is in view. */
export function reveal(box: Element, parts: Element[]): void {
  const isPage = box === box.ownerDocument.scrollingElement;
  const top = isPage ? 0 : box.getBoundingClientRect().top;
  const places = parts.map((part) => part.getBoundingClientRect());
  const isShown = (place: DOMRect) => place.bottom > top && place.top < top + box.clientHeight;
  if (places.length && !places.some(isShown)) {
    box.scrollTop += places[0].top - top - box.clientHeight / 3;
  }
}

export function timeOf(milliseconds: number): string {
  return new Date(milliseconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
