/** From the cursor to a symbol, and from a symbol or a line to the editor. */

import { commands, Range, type TextDocumentShowOptions, Uri, window } from "vscode";
import { ReferencesRequest } from "vscode-languageclient/node";
import type { CodeSymbol, Reference, SymbolArgument } from "./protocol";
import type { Server } from "./server";
import { folderName, nameIn, withoutIcons } from "./text";

export function cursor(): SymbolArgument {
  const editor = window.activeTextEditor;
  if (!editor) {
    throw new Error("put the cursor in a symbol first");
  }
  const { line, character } = editor.selection.active;
  return { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
}

/** A symbol with a reference to it, which holds wherever the cursor goes next. */
export async function resolve(server: Server, given: SymbolArgument): Promise<[CodeSymbol, Reference]> {
  const { project, symbol } = await server.ask("locate", given);
  return [symbol, { uri: project, id: symbol.id }];
}

export async function openSymbol(server: Server, symbol: Reference, options: TextDocumentShowOptions = {}) {
  const { uri, range } = await locationOf(server, symbol);
  await window.showTextDocument(uri, { ...options, selection: new Range(range.start, range.start) });
}

/** `line` counts from 1. */
export async function openLine(project: string, file: string, line: number): Promise<void> {
  const selection = new Range(line - 1, 0, line - 1, 0);
  await window.showTextDocument(Uri.joinPath(Uri.parse(project), file), { selection });
}

/** Only Synapse is asked, so that the list agrees with the lens that was clicked. */
export async function peekReferences(server: Server, symbol: Reference): Promise<void> {
  const client = await server.client();
  const { uri, range } = await locationOf(server, symbol);
  const found = await client.sendRequest(ReferencesRequest.type, {
    textDocument: { uri: uri.toString() },
    position: client.code2ProtocolConverter.asPosition(range.start),
    context: { includeDeclaration: false },
  });
  const locations = await client.protocol2CodeConverter.asReferences(found ?? []);
  await commands.executeCommand("editor.action.showReferences", uri, range.start, locations);
}

/** The URI of the only project, or of the one that the user picks. */
export async function pickProject(server: Server): Promise<string | undefined> {
  await server.client();
  const items = server.projects.map(({ uri }) => ({ label: withoutIcons(folderName(uri)), uri }));
  const picked = items.length === 1 ? items[0] : await window.showQuickPick(items, { title: "Which project?" });
  return picked?.uri;
}

async function locationOf(server: Server, symbol: Reference) {
  const { location } = await server.ask("locate", symbol);
  if (!location) {
    throw new Error(`${nameIn(symbol.id)} is no longer in the unsaved text`);
  }
  return (await server.client()).protocol2CodeConverter.asLocation(location);
}
