/** The Runes view: all runes, or those with some words, in the server's order of urgency. */

import { commands, ThemeColor, ThemeIcon, window } from "vscode";
import type { Rune } from "./protocol";
import { type Chosen, runesOf } from "./runeActions";
import type { Server } from "./server";
import { nameIn, oneLine } from "./text";
import { branch, opensSymbol, perProject, type Row, Tree } from "./tree";

const ICONS: Record<Rune["status"], ThemeIcon> = {
  orphaned: new ThemeIcon("debug-disconnect", new ThemeColor("list.errorForeground")),
  stale: new ThemeIcon("warning", new ThemeColor("list.warningForeground")),
  current: new ThemeIcon("note"),
};

export class RunesView {
  readonly tree: Tree;
  private words = "";

  constructor(server: Server) {
    this.tree = new Tree("synapse.view.runes", () =>
      perProject(server, async (project) => (await runesOf(server, project, this.words)).map(runeRow)),
    );
    server.onAnswers(() => this.tree.refresh());
  }

  async search(): Promise<void> {
    const words = await window.showInputBox({ title: "Search runes", value: this.words });
    if (words !== undefined) {
      await this.filter(words.trim());
      await commands.executeCommand("synapse.view.runes.focus");
    }
  }

  async filter(words: string): Promise<void> {
    this.words = words;
    this.tree.view.description = words ? `“${words}”` : undefined;
    this.tree.refresh();
    await commands.executeCommand("setContext", "synapse.searching", Boolean(words));
  }
}

function runeRow(chosen: Chosen): Row {
  const { rune, reference } = chosen;
  const sharing = rune.shared ? "shared" : "private";
  const facts = [rune.status, sharing, rune.author, rune.updated.slice(0, 10), ...rune.tags.map((tag) => `#${tag}`)];
  const row: Row & { chosen: Chosen } = {
    id: `${reference.uri} ${rune.id} ${rune.status}`,
    label: nameIn(rune.symbol),
    description: oneLine(rune.text),
    tooltip: `${rune.text}\n\n${rune.symbol}\n${facts.filter(Boolean).join(" · ")}`,
    accessibilityInformation: { label: `${rune.status} rune on ${nameIn(rune.symbol)}: ${rune.text}` },
    iconPath: ICONS[rune.status],
    contextValue: `rune ${rune.status} ${sharing}`,
    command: rune.status === "orphaned" ? undefined : opensSymbol(reference.uri, rune.symbol),
    chosen,
  };
  const candidates = rune.candidates.map((id) => ({
    label: `Put it on ${nameIn(id)}`,
    description: id,
    iconPath: new ThemeIcon("arrow-right"),
    command: { title: "Move", command: "synapse.moveRune", arguments: [reference, { uri: reference.uri, id }] },
  }));
  return branch(row, candidates);
}
