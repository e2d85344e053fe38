// Finds the server's program. Windows looks for a bare name in the working folder before the PATH,
// and that folder is the workspace, so the extension searches by itself and starts an absolute path.

import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, isAbsolute, join, resolve } from "node:path";

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function candidates(name: string, searchPath: string, trustedFolder?: string): string[] {
  if (isAbsolute(name)) return [name];
  if (basename(name) !== name) return trustedFolder ? [resolve(trustedFolder, name)] : [];
  // Windows allows quotes around an entry. A relative one would lead into the workspace.
  const folders = searchPath.split(delimiter).map((entry) => entry.replace(/^"(.*)"$/, "$1"));
  return folders.filter(isAbsolute).map((folder) => join(folder, name));
}

/** Returns the absolute path of a program that is given by its name or by a path, if it exists. */
export function locate(name: string, searchPath: string, trustedFolder?: string) {
  const endings = process.platform === "win32" ? [".exe", ""] : [""];
  return candidates(name, searchPath, trustedFolder)
    .flatMap((path) => endings.map((ending) => path + ending))
    .find(isProgram);
}

/** A release has the server in the extension's folder. A build from the source relies on the PATH. */
export function defaultServer(extensionFolder: string): string {
  return locate(join(extensionFolder, "hlspv-lsp"), "") ?? "hlspv-lsp";
}
