// Starts `warplint lsp`. Everything that the user sees comes from the server.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
/** Restarts take turns, so that there is never more than one server. */
let lastRestart: Promise<void> = Promise.resolve();

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // A client whose server never started refuses to stop.
  await old?.dispose().catch(() => undefined);
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("warplint");
  const command = settings.get("path", "warplint");
  client = new LanguageClient(
    "warplint",
    "warplint",
    { command, args: ["lsp", ...settings.get<string[]>("arguments", [])] },
    {
      documentSelector: [
        { scheme: "file", language: "cuda-cpp" },
        { scheme: "untitled", language: "cuda-cpp" },
        // The server passes over the headers that no CUDA source includes.
        { scheme: "file", pattern: "**/*.{cu,cuh,h,hh,hpp,hxx,inc,inl}" },
      ],
      initializationOptions: {
        runCompiler: vscode.workspace.isTrusted && settings.get("runCompiler", false),
      },
      outputChannel,
    },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `Cannot run "${command} lsp". Install warplint, or set "warplint.path".`,
    );
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("warplint", { log: true });
  const restart = (): Promise<void> =>
    (lastRestart = lastRestart.then(stop).then(() => start(output)));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("warplint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("warplint")) void restart();
    }),
  );
  await restart();
}

export function deactivate(): Promise<void> {
  return lastRestart.then(stop);
}
