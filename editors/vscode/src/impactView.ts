/** The Impact view: what depends on one symbol, each row under the symbol that it uses. */

import { commands, TreeItemCollapsibleState } from "vscode";
import { resolve } from "./places";
import type { Impact, Reference, SymbolArgument } from "./protocol";
import type { Server } from "./server";
import { branch, type Row, section, siteRow, symbolRow, Tree } from "./tree";

const OPEN_ROWS = 30; // a larger tree starts with only its first level open

export class ImpactView {
  readonly tree = new Tree("synapse.view.impact", () => this.rows());
  private subject: Reference | undefined;

  constructor(private readonly server: Server) {
    server.onAnswers(() => this.tree.refresh());
  }

  async show(symbol: SymbolArgument): Promise<void> {
    [, this.subject] = await resolve(this.server, symbol);
    this.tree.refresh();
    await commands.executeCommand("synapse.view.impact.focus");
  }

  private async rows(): Promise<Row[]> {
    if (!this.subject) {
      return [];
    }
    const project = this.subject.uri;
    const impact = await this.server.ask("impact", this.subject);
    const cut = impact.truncated ? " Only the most relevant are listed." : "";
    this.tree.view.message = `The risk is ${impact.risk.toLowerCase()} (${impact.risk_reason}).${cut}`;
    const sites = [...impact.unresolved_sites, ...impact.blind_spots].map((site) => siteRow(project, site));
    const tests = impact.tests.map((test) => symbolRow(project, test));
    return [
      branch(symbolRow(project, impact.symbol), dependants(project, impact, impact.symbol.id)),
      ...section("Tests that reach it", tests),
      ...section("May also use it", sites),
    ];
  }
}

function dependants(project: string, impact: Impact, id: string): Row[] {
  const { Collapsed, Expanded } = TreeItemCollapsibleState;
  const listed = new Set([impact.symbol.id, ...impact.symbols.map((row) => row.id)]);
  const state = impact.symbols.length > OPEN_ROWS ? Collapsed : Expanded;
  // A way may lead through a symbol that is not listed. The row then hangs from the last that is.
  const parentOf = new Map(
    impact.symbols.map((row) => [row, row.via.findLast((step) => step !== row.id && listed.has(step))]),
  );
  const under = (parent: string, above: string[]): Row[] =>
    impact.symbols
      .filter((row) => parentOf.get(row) === parent && !above.includes(row.id))
      .map((row) => {
        const own = symbolRow(project, row, row.confidence < 1 ? "possibly" : "", row.line);
        return branch(own, under(row.id, [...above, row.id]), state);
      });
  return under(id, [id]);
}
