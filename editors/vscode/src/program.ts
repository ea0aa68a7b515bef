/**
 * Finding the `synapse` program. A workspace never has a say: `synapse.path` is a setting of the
 * machine, and nothing is looked for in a relative folder.
 */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { commands, env, window, workspace } from "vscode";
import { withoutLinks } from "./text";

const INSTALL = "pipx install .";

/** The absolute path of the program. Throws, with the reason, if there is none. */
export async function findProgram(): Promise<string> {
  const setting = workspace.getConfiguration("synapse").get<string>("path")?.trim();
  const wanted = (setting || "synapse").replace(/^~(?=[/\\])/, homedir);
  for (const candidate of candidates(asExecutable(wanted))) {
    // Other projects have a program of this name too.
    const version = await run(candidate, ["--version"], 60_000).catch(() => "");
    if (/^synapse \d/.test(version)) {
      return candidate;
    }
  }
  throw new Error(setting ? `synapse.path is “${setting}”, which does not start Synapse` : "it is not on the PATH");
}

/** What the program prints. Without a `timeout`, in milliseconds, it may take any time. */
export async function run(program: string, args: string[], timeout = 0): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd: homedir(), timeout, windowsHide: true });
  return stdout;
}

export async function explainInstalling(reason: string): Promise<void> {
  const [copy, set] = ["Copy the Command", "Set the Path"];
  const text =
    `The synapse program was not found: ${reason}. Run “${INSTALL}” in a clone of Synapse and then ` +
    "“Synapse: Restart”, or set synapse.path to the program's absolute path.";
  const choice = await window.showWarningMessage(withoutLinks(text), copy, set);
  if (choice === copy) {
    await env.clipboard.writeText(INSTALL);
  } else if (choice === set) {
    await commands.executeCommand("workbench.action.openSettings", "synapse.path");
  }
}

/** A task starts only a file that exists under the very name that it is given. */
function asExecutable(name: string): string {
  return process.platform === "win32" && !/\.exe$/i.test(name) ? `${name}.exe` : name;
}

function candidates(wanted: string): string[] {
  if (isAbsolute(wanted)) {
    return [wanted];
  }
  if (basename(wanted) !== wanted) {
    return [];
  }
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  // pipx and uv install to the last one, which a desktop's PATH often lacks.
  const folders = [...onPath, join(homedir(), ".local", "bin")];
  return folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, wanted));
}
