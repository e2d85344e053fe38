// The source editor: CodeMirror with HLSL's words, underlined errors and a marked line.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import type { Diagnostic } from "./compiler";

const KEYWORDS = `break case cbuffer centroid class column_major const continue default discard do
  else enum export for groupshared if in inout line lineadj linear namespace nointerpolation
  noperspective operator out packoffset point precise register return row_major sample sizeof static
  struct switch tbuffer template this triangle triangleadj typedef typename uniform using while`;
const TYPES =
  /^(void|(bool|u?int(\d\d_t)?|half|float(\d\d_t)?|double|min\d\d\w+?)([1-4](x[1-4])?)?|\w*(Texture[123C]\w*|Buffer|State|Patch|Stream))$/;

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
  changed(): void;
  /** The line under the pointer or the cursor, from 1. */
  pointed(line: number): void;
}

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, listeners: Listeners) {
    this.view = new EditorView({
      parent,
      extensions: [
        basicSetup,
        hlsl,
        syntaxHighlighting(colours),
        lintGutter(),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "HLSL source" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) {
            listeners.changed();
          } else if (update.selectionSet) {
            listeners.pointed(update.state.doc.lineAt(update.state.selection.main.head).number);
          }
        }),
        EditorView.domEventHandlers({
          mousemove: (event, view) =>
            listeners.pointed(view.state.doc.lineAt(view.posAtCoords(event, false)).number),
        }),
      ],
    });
  }

  get source(): string {
    return this.view.state.doc.toString();
  }

  set source(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  goTo(line: number): void {
    const { doc } = this.view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).from;
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
  }

  underline(diagnostics: Diagnostic[]): void {
    const marks: Mark[] = [];
    let last: Mark | undefined;
    for (const diagnostic of diagnostics) {
      if (diagnostic.severity === "hint" && last) {
        last.message += `\n${diagnostic.message}`;
      } else if (diagnostic.line && diagnostic.line <= this.view.state.doc.lines) {
        last = this.markOf(diagnostic);
        marks.push(last);
      } else {
        last = undefined;
      }
    }
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  private markOf({ severity, message, line, byteColumn }: Diagnostic): Mark {
    const { from: start, to: end, text } = this.view.state.doc.line(line);
    const before = new TextEncoder().encode(text).subarray(0, byteColumn - 1);
    const from = Math.min(start + new TextDecoder().decode(before).length, end);
    const to = this.view.state.wordAt(from)?.to ?? from;
    return { severity, message, from, to: Math.min(Math.max(to, from + 1), end) };
  }
}
