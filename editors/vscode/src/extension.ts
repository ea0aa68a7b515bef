/**
 * Synapse in VS Code. The language server decides everything; this only asks it and draws.
 *
 * The server's commands are `synapse.NAME`, and the client library registers them. Ours have a
 * subject and a verb, as in `synapse.rune.add`, so that the two never meet.
 */

import { commands, type ExtensionContext, workspace } from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { changesView, runTests } from "./changesView";
import { HeatGutter } from "./heat";
import { ImpactView } from "./impactView";
import { showMap } from "./map";
import { cursor, openLine, openSymbol, peekReferences } from "./places";
import type { Reference, Rune } from "./protocol";
import * as runes from "./runeActions";
import { RunesView } from "./runesView";
import { Server } from "./server";
import { statusBar } from "./statusBar";
import { showFault, withoutIcons } from "./text";

let started: Server | undefined;

export function activate(context: ExtensionContext): void {
  const server = new Server();
  const runesView = new RunesView(server);
  const impactView = new ImpactView(server);
  const heat = new HeatGutter(server);

  /** For the rune of a row in the view, or else for one that the cursor or the user names. */
  const onRune =
    (action: runes.Action, fits: (rune: Rune) => boolean = () => true) =>
    async (row?: { chosen?: runes.Chosen }) => {
      const chosen = row?.chosen ?? (await runes.pick(server, fits));
      return chosen && action(server, chosen);
    };

  context.subscriptions.push(
    command("rune.add", () => runes.add(server, cursor())),
    command("rune.edit", onRune(runes.edit)),
    command(
      "rune.confirm",
      onRune(runes.confirm, (rune) => rune.status === "stale"),
    ),
    command("rune.move", onRune(runes.move)),
    command(
      "rune.share",
      onRune(runes.share, (rune) => !rune.shared),
    ),
    command("rune.delete", onRune(runes.remove)),
    command("rune.search", () => runesView.search()),
    command("rune.showAll", () => runesView.filter("")),
    command("impact.show", () => impactView.show(cursor())),
    command("changes.test", (row?: { project?: string }) => runTests(server, row)),
    command("heat.toggle", () => heat.toggle()),
    command("map.show", () => showMap(server)),
    command("open.symbol", (symbol: Reference) => openSymbol(server, symbol)),
    command("open.line", openLine),
    command("log.show", () => server.log.show()),
    command("server.restart", () => server.restart()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("synapse.path") || change.affectsConfiguration("synapse.enable")) {
        void server.restart();
      }
    }),
    workspace.onDidChangeWorkspaceFolders(() => server.phase === "off" && server.restart()),
    runesView.tree,
    impactView.tree,
    changesView(server),
    heat,
    statusBar(server),
    server.log,
  );
  server.middleware = middleware(server, heat);
  started = server;
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return started?.stop();
}

function command<Arguments extends unknown[]>(name: string, run: (...args: Arguments) => unknown) {
  return commands.registerCommand(`synapse.${name}`, async (...args: Arguments) => {
    try {
      await run(...args);
    } catch (fault) {
      showFault(fault);
    }
  });
}

/** Lenses and code actions carry the server's commands. Where VS Code has better means, use them. */
function middleware(server: Server, heat: HeatGutter): Middleware {
  const onRune = (action: runes.Action) => async (rune: Reference) => action(server, await runes.find(server, rune));
  const native: Record<string, (subject: Reference) => Promise<unknown>> = {
    "synapse.showImpact": (symbol) => peekReferences(server, symbol),
    "synapse.showSymbol": () => heat.toggle(),
    "synapse.askAddRune": (symbol) => runes.add(server, symbol),
    "synapse.askEditRune": onRune(runes.edit),
    "synapse.askMoveRune": onRune(runes.move),
    "synapse.askDeleteRune": onRune(runes.remove),
    "synapse.askRuneAction": onRune(runes.offer),
  };
  return {
    executeCommand: (name, args, next) => Promise.resolve(native[name]?.(args[0]) ?? next(name, args)).catch(showFault),
    provideCodeLenses: async (document, token, next) => {
      const lenses = await next(document, token);
      for (const { command } of lenses ?? []) {
        if (command) {
          command.title = withoutIcons(command.title);
        }
      }
      return lenses;
    },
    provideDocumentSymbols: (document, token, next) =>
      workspace.getConfiguration("synapse", document).get("outline") ? next(document, token) : undefined,
  };
}
