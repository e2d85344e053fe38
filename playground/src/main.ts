// The playground: compiles the editor's shader as it is typed.
import { Compiler, FILE_NAME } from "./compiler";
import { Editor } from "./editor";
import { fragmentOf, sourceOf } from "./link";
import { Output } from "./output";

const TYPING_PAUSE_MS = 120;

function element<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

const messages = element("messages");
const lessons = element<HTMLSelectElement>("lessons");
const compiler = await Compiler.load(await (await fetch("hlspv.wasm")).arrayBuffer());
const output = new Output(element("listing"), element("diagram"), (line) => editor.goTo(line));
let timer = 0;
const editor = new Editor(element("editor"), {
  changed() {
    clearTimeout(timer);
    timer = window.setTimeout(compile, TYPING_PAUSE_MS);
  },
  pointed: (line) => output.light(line),
});

/** The flags are in the shader, as for `hlspv golden`, so that a link or a paste carries them. */
function commandLine(source: string): string {
  return source.match(/^\s*\/\/\s*hlspv:(.*)$/m)?.[1] ?? "-T ps_6_0";
}

function compile(): void {
  const { source } = editor;
  const result = compiler.compile(commandLine(source), {
    [FILE_NAME]: new TextEncoder().encode(source),
  });
  const bytes = result.modules.reduce((sum, words) => sum + words.byteLength, 0);
  messages.textContent = result.messages + (result.succeeded ? `${bytes} bytes of SPIR-V` : "");
  messages.classList.toggle("failed", !result.succeeded);
  editor.underline(result.diagnostics);
  output.show(result);
  lessons.selectedIndex = LESSONS.findIndex((lesson) => lesson.source === source) + 1;
  history.replaceState(null, "", fragmentOf(source));
}

function openLink(): void {
  try {
    editor.source = sourceOf(location.hash) ?? LESSONS[0].source;
  } catch {
    editor.source = "// The shader in this link is damaged. Was the link cut short?\n";
  }
}

async function copyLink(button: HTMLElement): Promise<void> {
  history.replaceState(null, "", fragmentOf(editor.source));
  try {
    await navigator.clipboard.writeText(location.href);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Copy the address bar";
  }
  setTimeout(() => {
    button.textContent = "Copy link";
  }, 2000);
}

lessons.append(...LESSONS.map((lesson) => new Option(lesson.title)));
lessons.addEventListener("change", () => {
  editor.source = LESSONS[lessons.selectedIndex - 1].source;
});
element("share").addEventListener("click", () => copyLink(element("share")));
window.addEventListener("hashchange", openLink);
openLink();
