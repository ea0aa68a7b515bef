/** The page of `synapse view` in a panel. A symbol that is chosen there opens in the editor. */

import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { ProgressLocation, Uri, ViewColumn, window } from "vscode";
import { openSymbol, pickProject } from "./places";
import { run } from "./program";
import type { Server } from "./server";
import { folderName, showFault } from "./text";

// The page keeps what is chosen in its URL's fragment, so it needs to know nothing of editors.
const BRIDGE = `
  const editor = acquireVsCodeApi();
  const pushState = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    pushState(state, title, url);
    editor.postMessage(new URLSearchParams(url.slice(1)).get("symbol"));
  };
  document.getElementById("_defaultStyles")?.remove();
`;

export async function showMap(server: Server): Promise<void> {
  const project = await pickProject(server);
  if (!project) {
    return;
  }
  const progress = { location: ProgressLocation.Window, title: "Synapse: drawing the map" };
  const page = await window.withProgress(progress, async () => {
    const answer = await run(server.program, ["-C", Uri.parse(project).fsPath, "view", "--json"]);
    return readFile(JSON.parse(answer).path, "utf8");
  });
  const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] };
  const panel = window.createWebviewPanel("synapse.map", `Map of ${folderName(project)}`, ViewColumn.Active, options);
  const nonce = randomUUID();
  panel.webview.html = page
    .replace("script-src ", `script-src 'nonce-${nonce}' `)
    .replace("</head>", `<script nonce="${nonce}">${BRIDGE}</script></head>`);
  panel.webview.onDidReceiveMessage((id: unknown) => {
    if (typeof id === "string") {
      const viewColumn = panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
      openSymbol(server, { uri: project, id }, { viewColumn, preserveFocus: true }).catch(showFault);
    }
  });
}
