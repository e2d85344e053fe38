// Starts hlspv-lsp for HLSL files. The server does all the rest.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { defaultServer, locate } from "./locate";

let client: LanguageClient | undefined;

async function restart(): Promise<void> {
  await deactivate();
  const settings = workspace.getConfiguration("hlspv");
  const name = settings.get("server", "") || defaultServer(__dirname);
  const folder = workspace.workspaceFolders?.[0]?.uri.fsPath;
  const command = locate(name, process.env.PATH ?? "", workspace.isTrusted ? folder : undefined);
  if (!command) {
    void window.showErrorMessage(`Cannot find ${name}. Put it on the PATH, or set hlspv.server.`);
    return;
  }
  client = new LanguageClient(
    "hlspv",
    "hlspv",
    { command, options: { cwd: folder } },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "hlsl" })),
      initializationOptions: { lists: settings.get("lists"), flags: settings.get("flags") },
    },
  );
  await client.start();
}

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("hlspv.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("hlspv")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
