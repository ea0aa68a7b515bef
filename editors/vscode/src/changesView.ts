/** The Changes view: what the work tree's changes broke, and the tests to run. */

import { ProcessExecution, Task, TaskScope, ThemeIcon, tasks, Uri } from "vscode";
import { pickProject } from "./places";
import type { Changes } from "./protocol";
import type { Server } from "./server";
import { folderName, nameIn } from "./text";
import { opensLine, perProject, type Row, section, siteRow, symbolRow, Tree } from "./tree";

export function changesView(server: Server): Tree {
  const tree = new Tree("synapse.view.changes", () =>
    perProject(server, async (project) => {
      const changes = await server.ask("changes", project);
      return changes ? changeRows(project, changes) : [];
    }),
  );
  server.onAnswers(() => tree.refresh());
  return tree;
}

/** In a terminal, by `synapse changes --run`. */
export async function runTests(server: Server, row?: { project?: string }): Promise<void> {
  const project = row?.project ?? (await pickProject(server));
  if (project) {
    const execution = new ProcessExecution(server.program, ["changes", "--run"], { cwd: Uri.parse(project).fsPath });
    const name = `Test the changes in ${folderName(project)}`;
    await tasks.executeTask(new Task({ type: "process" }, TaskScope.Workspace, name, "Synapse", execution));
  }
}

function changeRows(project: string, changes: Changes): Row[] {
  const broken = changes.broken.map((site) =>
    symbolRow(project, site, `${site.certain ? "uses" : "may use"} ${nameIn(site.target)}`, site.line),
  );
  const tests = changes.tests.map((test) => symbolRow(project, test, test.certain ? "" : "possibly"));
  const untested = changes.test_total > 0 ? changes.untested.map((symbol) => symbolRow(project, symbol)) : [];
  const edited = (["changed", "renamed", "added"] as const).flatMap((how) =>
    changes[how].map((symbol) => symbolRow(project, symbol, how)),
  );
  const blindSpots = changes.blind_spots.map((site) => siteRow(project, site));
  const unread = changes.diagnostics.map(({ path, message }) => ({
    label: path,
    description: message,
    iconPath: new ThemeIcon("question"),
    command: opensLine(project, path, 1),
  }));
  const runnable: Row & { project: string } = { contextValue: "tests", project };
  return [
    ...section("Broken", broken),
    ...section("Tests to run", tests, runnable),
    ...section("Reached by no test", untested),
    ...section("Not analysed", [...blindSpots, ...unread]),
    ...section("Edited", edited),
  ];
}
