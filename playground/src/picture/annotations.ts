// Shows a trace in the editor: after each line, the values that it gave.
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Step } from "./messages";

/** Of a line in a loop, this many first values are shown, and the last. */
const MOST_SHOWN = 5;

const setTrace = StateEffect.define<Step[]>();

function summaryOf(steps: Step[]): string {
  const texts = steps.map(({ text }) => text);
  if (texts.length > MOST_SHOWN + 2) {
    const count = texts.length - MOST_SHOWN - 1;
    texts.splice(MOST_SHOWN, count, `${count} more`);
  }
  return texts.join("; ");
}

/** The values are an attribute that the style sheet prints, so they are never copied as source. */
function decorationsOf({ doc }: EditorState, trace: Step[]): DecorationSet {
  const steps = trace.filter(({ line }) => line >= 1 && line <= doc.lines);
  const ranges = [...Map.groupBy(steps, ({ line }) => line)].map(([line, own]) =>
    Decoration.line({ attributes: { "data-values": summaryOf(own) } }).range(doc.line(line).from),
  );
  return Decoration.set(ranges, true);
}

export const annotations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { effects, changes, state }) {
    const effect = effects.findLast((each) => each.is(setTrace));
    return effect ? decorationsOf(state, effect.value) : decorations.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** A new trace is scrolled to, but never away from where the user is typing. */
export function showTrace(view: EditorView, trace: Step[]): void {
  const isNew = !view.state.field(annotations).size && !view.hasFocus;
  view.dispatch({ effects: setTrace.of(trace) });
  const first = view.state.field(annotations).iter();
  if (isNew && first.value) {
    // The editor's own scrolling would move a phone's page too, and the picture out of sight.
    view.scrollDOM.scrollTop = view.lineBlockAt(first.from).top - view.scrollDOM.clientHeight / 4;
  }
}
