// Starts `stepcheck server`. Everything else is the server's work.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["latex", "tex", "rsweave", "markdown", "mdx", "quarto", "rmd", "restructuredtext"];
const DOCUMENTS = [
  ...LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
  { notebook: "jupyter-notebook", language: "markdown" },
];
const IS_WINDOWS = process.platform === "win32";

let client;
let restarting = Promise.resolve();

function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

// A folder that is not trusted must not choose what is run.
function trustedFolders() {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  return folders.map((folder) => folder.uri.fsPath);
}

function findCommand(named) {
  const name = (named || "stepcheck").replace(/^~(?=[\\/])/, os.homedir());
  const environments = trustedFolders().flatMap((folder) =>
    [".venv", "venv"].map((environment) => path.join(folder, environment, IS_WINDOWS ? "Scripts" : "bin")),
  );
  const onPath = (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
  const folders =
    path.basename(name) === name
      ? [...environments, ...onPath, path.join(os.homedir(), ".local", "bin")]
      : [...trustedFolders(), os.homedir()];
  const files = folders.map((folder) => path.resolve(folder, name));
  return files.flatMap((file) => (IS_WINDOWS ? [`${file}.exe`, file] : [file])).find(isProgram);
}

async function tellHowToInstall(named) {
  const problem = named
    ? `"${named}", which the setting stepcheck.path names, is not a program.`
    : "The stepcheck command was not found.";
  const advice = 'Run "pip install ." in a clone of stepcheck, or give the path of the command.';
  const choice = await vscode.window.showErrorMessage(`${problem} ${advice}`, "Set the path", "Look again");
  if (choice === "Set the path") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "stepcheck.path");
  } else if (choice) {
    restart();
  }
}

async function start() {
  const settings = vscode.workspace.getConfiguration("stepcheck");
  const command = findCommand(settings.get("path"));
  if (!command) {
    tellHowToInstall(settings.get("path"));
    return;
  }
  const server = { command, args: ["server", ...settings.get("arguments")] };
  client = new LanguageClient("stepcheck", "stepcheck", server, { documentSelector: DOCUMENTS });
  await client.start();
}

async function stop() {
  const old = client;
  client = undefined;
  if (old?.isRunning()) {
    await old.dispose();
  }
}

// One at a time, so that no server is left running. The client itself reports a start that fails.
function restart() {
  restarting = restarting.then(stop).catch(console.error).then(start).catch(console.error);
  return restarting;
}

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("stepcheck.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("stepcheck") && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate: stop };
