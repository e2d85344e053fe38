// Starts hlspv-lsp for HLSL files. The server does all the rest.

import { commands, type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function restart(): Promise<void> {
  await deactivate();
  const settings = workspace.getConfiguration("hlspv");
  client = new LanguageClient(
    "hlspv",
    "hlspv",
    {
      command: settings.get("server", "hlspv-lsp"),
      options: { cwd: workspace.workspaceFolders?.[0]?.uri.fsPath },
    },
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
    workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("hlspv")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
