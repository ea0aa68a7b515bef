/** What the three views have in common: rows that lead to the code, in a tree that is built whole. */

import {
  type Disposable,
  EventEmitter,
  ThemeIcon,
  type TreeItem,
  TreeItemCollapsibleState,
  type TreeView,
  window,
} from "vscode";
import type { CodeSymbol, Site } from "./protocol";
import type { Server } from "./server";
import { folderName, nameOf } from "./text";

export interface Row extends TreeItem {
  children?: Row[];
}

const ICONS: Record<string, string> = {
  module: "file",
  macro: "function",
  trait: "interface",
  type: "type-parameter",
  route: "event",
  section: "text",
};

export class Tree implements Disposable {
  readonly view: TreeView<Row>;
  private readonly changed = new EventEmitter<void>();

  /** `build` runs only while the view is in sight. Its fault becomes the view's message. */
  constructor(id: string, build: () => Promise<Row[]>) {
    const roots = () => {
      this.view.message = undefined;
      return build().catch((fault: Error) => {
        this.view.message = fault.message;
        return [];
      });
    };
    this.view = window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (row) => row,
        getChildren: (row) => (row ? row.children : roots()),
      },
    });
  }

  refresh(): void {
    this.changed.fire();
  }

  dispose(): void {
    this.view.dispose();
  }
}

/** The rows of the only project, or else a branch for each project that has any. */
export async function perProject(server: Server, rowsOf: (project: string) => Promise<Row[]>): Promise<Row[]> {
  const uris = server.projects.map(({ uri }) => uri);
  const lists = await Promise.all(uris.map(rowsOf));
  if (uris.length === 1) {
    return lists.flat();
  }
  const branches = uris.map((uri, place) =>
    branch({ id: uri, label: folderName(uri), iconPath: new ThemeIcon("root-folder") }, lists[place] ?? []),
  );
  return branches.filter((row) => row.children?.length);
}

export function branch(row: Row, children: Row[], state = TreeItemCollapsibleState.Expanded): Row {
  return { ...row, children, collapsibleState: children.length > 0 ? state : TreeItemCollapsibleState.None };
}

/** A heading with a count over its rows, or nothing if there are none. */
export function section(label: string, rows: Row[], more: Row = {}): Row[] {
  return rows.length > 0 ? [branch({ label, description: `${rows.length}`, ...more }, rows)] : [];
}

/** It leads to `line` if that is given, and else to the symbol's name. */
export function symbolRow(project: string, symbol: CodeSymbol, remark = "", line?: number): Row {
  const place = `${symbol.file}:${line ?? symbol.start_line}`;
  return {
    label: nameOf(symbol),
    description: remark ? `${remark} · ${place}` : place,
    tooltip: symbol.id,
    iconPath: new ThemeIcon(`symbol-${ICONS[symbol.kind] ?? symbol.kind}`),
    command: line ? opensLine(project, symbol.file, line) : opensSymbol(project, symbol.id),
  };
}

export function siteRow(project: string, { file, line, name, reason }: Site): Row {
  return {
    label: `${file}:${line}`,
    description: reason ? `${name} (${reason})` : name,
    iconPath: new ThemeIcon("question"),
    command: opensLine(project, file, line),
  };
}

export function opensSymbol(uri: string, id: string) {
  return { title: "Open", command: "synapse.open.symbol", arguments: [{ uri, id }] };
}

export function opensLine(project: string, file: string, line: number) {
  return { title: "Open", command: "synapse.open.line", arguments: [project, file, line] };
}
