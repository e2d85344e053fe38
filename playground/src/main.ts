// The playground: compiles the editor's shader as it is typed.
import { load } from "hlspv";
import { type Files, type Inspection, Inspector } from "hlspv/editor";
import { Controls } from "./controls";
import { copy, download, element } from "./dom";
import { watchDrafts } from "./drafts";
import { Editor } from "./editor";
import { commandLineOf, FILE_NAME, retarget, type Target } from "./flags";
import { LessonPane } from "./lesson";
import { fragmentOf } from "./link";
import { ShaderMenu } from "./menu";
import { Output } from "./output";
import { PicturePane } from "./picture/pane";
import { wasmModule } from "./wasm";

const TYPING_PAUSE_MS = 120;

let inspector: Inspector | undefined;
let timer = 0;

const editor = new Editor(element("editor"), {
  ask(question, source, ...place) {
    const line = commandLineOf(source, guessEntries);
    return guarded((running) => running.ask(question, line, filesOf(source), ...place));
  },
  changed() {
    if (editor.source !== menu.current.source) {
      element("unsaved").hidden = menu.save(editor.source);
    }
    picturePane.changed();
    clearTimeout(timer);
    timer = window.setTimeout(refresh, TYPING_PAUSE_MS);
  },
  pointed: (line) => output.light(line),
});
const output = new Output((line) => editor.goTo(line));
const controls = new Controls(guessEntries, (target) =>
  editor.edit(retarget(editor.source, target, guessEntries)),
);
const lessonPane = new LessonPane({
  compile,
  source: () => editor.source,
  replace: (source) => editor.replace(source),
});
const picturePane = new PicturePane({
  source: () => editor.source,
  commandLineOf: (source) => commandLineOf(source, guessEntries),
  mark(faults, trace) {
    editor.underline(faults, "runner");
    editor.annotate(trace);
  },
});
const menu = new ShaderMenu(guessEntries, ({ id, source, lesson }) => {
  editor.open(id, source);
  lessonPane.show(lesson);
  picturePane.open(lesson);
  output.clear();
  refresh();
});

function say(words: string, isFailure: boolean): void {
  element("messages").textContent = words;
  element("messages").classList.toggle("failed", isFailure);
}

function filesOf(source: string): Files {
  return { [FILE_NAME]: source };
}

/** A wrong shader is a result. Only running out of memory or stack, or a fault, is thrown. */
function guarded<Value>(use: (running: Inspector) => Value): Value | undefined {
  try {
    return inspector && use(inspector);
  } catch (error) {
    say(`The compiler stopped: ${error}. Your shader is kept.`, true);
    return undefined;
  }
}

/** Finds none until the compiler has been loaded. */
function guessEntries(source: string): Target[] {
  return guarded((running) => running.entries(filesOf(source))) ?? [];
}

function compile(source: string): Inspection | undefined {
  const line = commandLineOf(source, guessEntries);
  return guarded((running) => running.inspect(line, filesOf(source)));
}

function refresh(): void {
  controls.show(editor.source);
  const result = compile(editor.source);
  output.show(result);
  if (result) {
    const bytes = result.modules.reduce((sum, module) => sum + module.bytes.length, 0);
    const size = bytes ? `${bytes} bytes of SPIR-V` : "";
    say(result.messages + result.printed + size, !result.succeeded);
    editor.underline(result.diagnostics);
  }
  menu.updateAddress();
}

async function loadCompiler(): Promise<void> {
  try {
    inspector = new Inspector(await load({ wasm: await wasmModule() }));
  } catch (error) {
    say(`The compiler, hlspv.wasm, could not be loaded (${error}). Reload to try again.`, true);
    return;
  }
  menu.fill();
  picturePane.changed();
  refresh();
}

element("share").addEventListener("click", () =>
  copy(element("share"), new URL(fragmentOf(editor.source), location.href).href),
);
element("save-source").addEventListener("click", () => download(FILE_NAME, editor.source));
watchDrafts((id, source) => {
  if (id === menu.current.id) {
    // First, so that the text is not saved again over what the other tab has typed since.
    menu.current.source = source;
    editor.replace(source);
  }
});
menu.open(menu.current);
await loadCompiler();
