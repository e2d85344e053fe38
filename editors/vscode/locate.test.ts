// A workspace must not be able to put a program of its own in the server's place.

import { equal } from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { defaultServer, locate } from "./locate";

const root = mkdtempSync(join(tmpdir(), "hlspv-"));
const [workspace, installed] = ["workspace", "installed"].map((name) => join(root, name));
for (const folder of [workspace, installed]) {
  mkdirSync(folder);
  writeFileSync(join(folder, "server"), "", { mode: 0o755 });
}
process.chdir(workspace);
after(() => {
  process.chdir(tmpdir());
  rmSync(root, { recursive: true });
});

test("a bare name is sought only in the absolute folders of the PATH", () => {
  const searchPath = ["", ".", root, installed].join(delimiter);
  equal(locate("server", searchPath, workspace), join(installed, "server"));
  equal(locate("server", ".", workspace), undefined);
});

test("a relative path needs a trusted workspace", () => {
  equal(locate("./server", installed), undefined);
  equal(locate("./server", installed, workspace), join(workspace, "server"));
});

test("an absolute path is taken if it is a program", () => {
  equal(locate(join(installed, "server"), ""), join(installed, "server"));
  equal(locate(installed, ""), undefined);
});

test("the server inside the extension goes before the one on the PATH", () => {
  equal(defaultServer(installed), "hlspv-lsp");
  writeFileSync(join(installed, "hlspv-lsp"), "", { mode: 0o755 });
  equal(defaultServer(installed), join(installed, "hlspv-lsp"));
});
