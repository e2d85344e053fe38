// The source editor: CodeMirror with HLSL's words, underlined errors and a marked line.
import { isolateHistory } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import {
  forEachDiagnostic,
  lintGutter,
  type Diagnostic as Mark,
  setDiagnostics,
} from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import type { Diagnostic } from "hlspv";
import { type Asker, assistance } from "./assist";
import { type Edit, FILE_NAME } from "./flags";
import { annotations, showTrace } from "./picture/annotations";
import type { Step } from "./picture/messages";

const KEYWORDS = `break case cbuffer centroid class column_major const continue default discard do
  else enum export for groupshared if in inout line lineadj linear namespace nointerpolation
  noperspective operator out packoffset point precise register return row_major sample sizeof static
  struct switch tbuffer template this triangle triangleadj typedef typename uniform using while`;
const TYPES =
  /^(void|(bool|u?int(\d\d_t)?|half|float(\d\d_t)?|double|min\d\d\w+?)([1-4](x[1-4])?)?|\w*(Texture[123C]\w*|Buffer|State|Patch|Stream))$/;
const SEVERITIES = { error: "error", warning: "warning", note: "info", help: "hint" } as const;

function setOf(words: string): Record<string, boolean> {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, true]));
}

const hlsl = StreamLanguage.define(
  clike({
    name: "hlsl",
    keywords: setOf(KEYWORDS),
    atoms: setOf("true false"),
    types: ((word: string) => TYPES.test(word)) as never,
  }),
);

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.typeName, color: "var(--accent)" },
  { tag: [tags.number, tags.string, tags.atom], color: "var(--literal)" },
  { tag: tags.comment, color: "var(--soft)" },
]);

interface Listeners {
  ask: Asker;
  changed(): void;
  /** The line under the pointer or the cursor, from 1. */
  pointed(line: number): void;
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  /** Each shader that was open keeps its own cursor and history. */
  private readonly states = new Map<string, EditorState>();
  private id = "";

  constructor(parent: HTMLElement, listeners: Listeners) {
    this.view = new EditorView({ parent });
    this.extensions = [
      basicSetup,
      assistance(listeners.ask),
      hlsl,
      syntaxHighlighting(colours),
      lintGutter(),
      annotations,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "HLSL source", tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) {
          listeners.changed();
        }
        if (update.docChanged || update.selectionSet) {
          listeners.pointed(update.state.doc.lineAt(update.state.selection.main.head).number);
        }
      }),
      EditorView.domEventHandlers({
        mousemove: (event, view) =>
          listeners.pointed(view.state.doc.lineAt(view.posAtCoords(event, false)).number),
      }),
    ];
  }

  get source(): string {
    return this.view.state.doc.toString();
  }

  /** Opening is no edit, so it cannot be undone. */
  open(id: string, doc: string): void {
    this.states.set(this.id, this.view.state);
    this.id = id;
    const earlier = this.states.get(id);
    const isCurrent = earlier?.doc.toString() === doc;
    this.view.setState(
      isCurrent ? earlier : EditorState.create({ doc, extensions: this.extensions }),
    );
  }

  edit(changes: Edit): void {
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  replace(insert: string): void {
    if (insert !== this.source) {
      this.edit({ from: 0, to: this.view.state.doc.length, insert });
    }
  }

  /** Takes the focus. Only the editor scrolls, so that what was clicked stays in view. */
  goTo(line: number): void {
    const { doc } = this.view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).from;
    this.view.dispatch({ selection: { anchor } });
    this.view.focus();
    const box = this.view.scrollDOM;
    const { top, bottom } = this.view.lineBlockAt(anchor);
    if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight) {
      box.scrollTop = top - box.clientHeight / 3;
    }
  }

  annotate(trace: Step[]): void {
    showTrace(this.view, trace);
  }

  /** Replaces the marks of one source, and keeps the other's. The compiler's go unsigned. */
  underline(diagnostics: Diagnostic[], source?: "runner"): void {
    const marks: Mark[] = [];
    forEachDiagnostic(this.view.state, (mark, from, to) => {
      if (mark.source !== source) {
        marks.push({ ...mark, from, to });
      }
    });
    let last: Mark | undefined;
    for (const diagnostic of diagnostics) {
      if (diagnostic.severity === "help" && last) {
        last.message += `\n${diagnostic.message}`;
      } else if (this.shows(diagnostic)) {
        last = { ...this.markOf(diagnostic), source };
        marks.push(last);
      } else {
        last = undefined;
      }
    }
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  private shows({ path, line }: Diagnostic): boolean {
    return path === FILE_NAME && line >= 1 && line <= this.view.state.doc.lines;
  }

  private markOf({ severity, message, line, column }: Diagnostic): Mark {
    const { from: start, to: end, text } = this.view.state.doc.line(line);
    const before = new TextEncoder().encode(text).subarray(0, column - 1);
    const from = Math.min(start + new TextDecoder().decode(before).length, end);
    const to = this.view.state.wordAt(from)?.to ?? from;
    return {
      severity: SEVERITIES[severity],
      message,
      from,
      to: Math.min(Math.max(to, from + 1), end),
    };
  }
}
