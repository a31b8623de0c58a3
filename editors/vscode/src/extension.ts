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

/** The options that name no program, and the values of options. */
const harmless =
  /^([^-]|--$|-[pIDU]|-(std|arch|isystem|include)(=|$)|--(arch|argv|checks|code|compiler|config|gpu|kernel|min-gain|object-dir)(=|$))/;

/** A workspace's settings come with the project, so they cannot allow its programs to run. */
function argumentsOf(settings: vscode.WorkspaceConfiguration): string[] {
  const own = settings.inspect<string[]>("arguments")?.globalValue ?? [];
  const all = settings.get<string[]>("arguments", []);
  const refused = all.find((word) => !harmless.test(word));
  if (refused === undefined || JSON.stringify(all) === JSON.stringify(own)) return all;
  void vscode.window.showWarningMessage(
    `The workspace's "warplint.arguments" are not used: only the user's settings may give "${refused}".`,
  );
  return own;
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("warplint");
  const command = settings.get("path", "warplint");
  client = new LanguageClient(
    "warplint",
    "warplint",
    { command, args: ["lsp", ...argumentsOf(settings)] },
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
