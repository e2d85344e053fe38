// Completion and hover, from the language server's index.
import { acceptCompletion, autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip, keymap } from "@codemirror/view";
import type { Answers } from "hlspv/editor";

/** Asks about a line and a column of the source, both from zero. */
export type Asker = <Question extends keyof Answers>(
  question: Question,
  source: string,
  line: number,
  column: number,
) => Answers[Question] | undefined;

function askAt<Question extends keyof Answers>(
  ask: Asker,
  question: Question,
  state: EditorState,
  position: number,
) {
  const { from, number } = state.doc.lineAt(position);
  return { start: from, answer: ask(question, state.doc.toString(), number - 1, position - from) };
}

function completions(ask: Asker): CompletionSource {
  return (context) => {
    if (context.matchBefore(/\/\/.*/) || !(context.explicit || context.matchBefore(/[\w.]/))) {
      return null;
    }
    const { start, answer } = askAt(ask, "complete", context.state, context.pos);
    const options = answer?.items.map(({ text, detail }) => ({ label: text, detail })) ?? [];
    return answer ? { from: start + answer.column, options, validFor: /^\w*$/ } : null;
  };
}

function hover(ask: Asker): Extension {
  return hoverTooltip(({ state }, position) => {
    const { start, answer } = askAt(ask, "hover", state, position);
    if (!answer) {
      return null;
    }
    const dom = document.createElement("pre");
    dom.className = "hover";
    dom.textContent = answer.markdown
      .replace(/^```\w*\n?|`|\*\*/gm, "")
      .replace(/\n{3,}/g, "\n\n")
      .trim();
    return { pos: start + answer.column, end: start + answer.endColumn, create: () => ({ dom }) };
  });
}

/** No choice is made for the typist, so Enter is a new line until an arrow key has made one. */
export function assistance(ask: Asker): Extension {
  return [
    autocompletion({ override: [completions(ask)], selectOnOpen: false, icons: false }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
    hover(ask),
  ];
}
