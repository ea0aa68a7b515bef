/** One item in the status bar: whether Synapse runs, and whether its answers are fresh. */

import { commands, type Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Server } from "./server";
import { folderName, withoutIcons } from "./text";

interface Look {
  text: string;
  command: string;
  isAlarm?: boolean;
}

const STATES = { indexing: "indexing", current: "up to date", stale: "out of date" };

export function statusBar(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "Synapse";
  server.onStatus(() => {
    const { text, command, isAlarm } = lookOf(server);
    item.text = text;
    item.command = command;
    item.backgroundColor = isAlarm ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    item.tooltip = server.projects
      .map(({ uri, state, detail }) => [folderName(uri), STATES[state], detail].filter(Boolean).join(": "))
      .join("\n");
    if (server.phase === "off") {
      item.hide();
    } else {
      item.show();
    }
    void commands.executeCommand("setContext", "synapse.phase", server.phase);
  });
  return item;
}

function lookOf({ phase, projects }: Server): Look {
  if (phase === "missing" || phase === "stopped") {
    const why = phase === "missing" ? "not found" : "stopped";
    return { text: `$(warning) Synapse: ${why}`, command: "synapse.server.restart", isAlarm: true };
  }
  if (projects.some(({ state }) => state === "stale")) {
    return { text: "$(warning) Synapse: out of date", command: "synapse.log.show", isAlarm: true };
  }
  const busy = projects.find(({ state }) => state === "indexing");
  if (busy || projects.length === 0) {
    return { text: `$(sync~spin) Synapse: ${withoutIcons(busy?.detail ?? "starting")}`, command: "synapse.log.show" };
  }
  return { text: "$(check) Synapse", command: "synapse.view.runes.focus" };
}
