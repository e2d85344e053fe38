// What the tests share: the native command, a scratch folder, and a few shaders.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = resolve(PACKAGE, "../..");
export const NATIVE = resolve(ROOT, process.env.HLSPV_BUILD ?? "build", "hlspv");

const scratch = mkdtempSync(join(tmpdir(), "hlspv-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Makes a new folder that holds these files. @param {Record<string, string | Uint8Array>} files */
export function folderOf(files = {}) {
  const folder = mkdtempSync(join(scratch, "test-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** @param {ArrayBufferView} view */
export function bufferOf(view) {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

export const PIXEL = {
  profile: "ps_6_0",
  source: "float4 main(float4 colour : COLOR) : SV_Target { return sin(colour); }",
};

/** It needs the macro TINT from tint.h. */
export const TINTED = {
  profile: "ps_6_0",
  source: '#include "tint.h"\nfloat4 main() : SV_Target { return TINT; }',
};
