// The playground: compiles the editor's shader as it is typed.
import { load } from "hlspv";
import { type Entry, type Files, type Inspection, Inspector } from "hlspv/editor";
import { Controls } from "./controls/controls";
import { copy, download, element } from "./dom";
import { Editor } from "./editor";
import { commandLineOf, FILE_NAME, readingFlagsOf } from "./flags";
import { LessonPane } from "./lesson";
import { asWritten } from "./lines";
import { fragmentOf } from "./link";
import { ShaderMenu } from "./menu";
import { Output } from "./output";
import { Background } from "./picture/background";
import { PicturePane } from "./picture/pane";
import { Keeper } from "./shelf/keeper";
import { wasmModule } from "./wasm";

const TYPING_PAUSE_MS = 120;

let inspector: Inspector | undefined;
let timer = 0;
/** The controls, the compiler and the picture all ask about the same text. */
let guessed: { source: string; entries?: Entry[] } | undefined;

const editor = new Editor(element("editor"), {
  ask(question, source, ...place) {
    const line = commandLineOf(source, guessEntries);
    return guarded((running) => running.ask(question, line, filesOf(source), ...place));
  },
  changed() {
    keeper.save();
    picturePane.changed();
    lessonPane.sourceChanged();
    clearTimeout(timer);
    timer = window.setTimeout(refresh, TYPING_PAUSE_MS);
  },
  pointed: (line) => output.light(line),
});
const output = new Output(editor);
const controls = new Controls(guessEntries, editor);
const checker = new Background();
const lessonPane = new LessonPane({
  tools: {
    commandLineOf: (source) => commandLineOf(source, guessEntries),
    inspect,
    run: (words, files) => checker.call("command", { words, files }),
  },
  source: () => editor.source,
  replace: (source) => keeper.replace(source),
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
  keeper.show();
  output.clear();
  refresh();
});
const keeper = new Keeper(editor, menu);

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
function guessEntries(source: string): Entry[] {
  if (guessed?.source !== source || !guessed.entries) {
    const entries = guarded((running) => running.entries(filesOf(source), readingFlagsOf(source)));
    guessed = { source, entries };
  }
  return guessed.entries ?? [];
}

function inspect(line: string, files: Files): Inspection | undefined {
  return guarded((running) => running.inspect(line, files));
}

function refresh(): void {
  controls.show();
  const result = inspect(commandLineOf(editor.source, guessEntries), filesOf(editor.source));
  output.show(result);
  if (result) {
    const bytes = result.modules.reduce((sum, module) => sum + module.bytes.length, 0);
    const size = bytes ? `${bytes} bytes of SPIR-V` : "";
    say(result.messages + result.printed + size, !result.succeeded);
    editor.underline(asWritten(result.diagnostics, editor.source, result.messages));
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
menu.open(menu.current);
await loadCompiler();
