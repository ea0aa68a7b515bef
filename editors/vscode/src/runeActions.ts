/** What a user does to a rune, with VS Code's own boxes in place of the server's plainer dialogues. */

import { type QuickPickItem, window } from "vscode";
import { cursor, resolve } from "./places";
import type { Reference, Rune, SymbolArgument } from "./protocol";
import type { Server } from "./server";
import { nameIn, nameOf, oneLine, showFault, withoutIcons } from "./text";

/** A rune with the reference that names it to the server. */
export interface Chosen {
  rune: Rune;
  reference: Reference;
}

export type Action = (server: Server, chosen: Chosen) => Promise<unknown>;

const SEVERAL_LINES = Symbol("several lines");

export async function add(server: Server, given: SymbolArgument): Promise<void> {
  const [symbol, reference] = await resolve(server, given);
  const text = await askText(`Add a rune to ${nameOf(symbol)}`, "");
  if (text === SEVERAL_LINES) {
    await server.ask("askAddRune", reference);
  } else if (text) {
    await server.ask("addRune", reference, text);
  }
}

export const edit: Action = async (server, { rune, reference }) => {
  const title = `Edit the rune on ${nameIn(rune.symbol)}`;
  const text = rune.text.includes("\n") ? SEVERAL_LINES : await askText(title, rune.text);
  if (text === SEVERAL_LINES) {
    await server.ask("askEditRune", reference);
  } else if (text) {
    await server.ask("editRune", reference, text);
  }
};

export const confirm: Action = (server, { reference }) => server.ask("confirmRune", reference);

export const share: Action = (server, { reference }) => server.ask("shareRune", reference);

export const move: Action = async (server, { rune, reference }) => {
  const id = await askSymbol(server, reference.uri, rune.candidates);
  return id && server.ask("moveRune", reference, { uri: reference.uri, id });
};

export const remove: Action = async (server, { rune, reference }) => {
  const options = { modal: true, detail: rune.text };
  const agreed = await window.showWarningMessage("Delete this rune for good?", options, "Delete");
  return agreed && server.ask("deleteRune", reference);
};

/** What can be done to a rune as it stands. */
export const offer: Action = async (server, chosen) => {
  const { status, shared, text } = chosen.rune;
  const items = [
    ...(status === "stale" ? [{ label: "$(check) Confirm", description: "it still holds", run: confirm }] : []),
    { label: "$(edit) Edit", run: edit },
    { label: "$(arrow-right) Move", description: "to another symbol", run: move },
    ...(shared ? [] : [{ label: "$(organization) Share", description: "in .runes/", run: share }]),
    { label: "$(trash) Delete", run: remove },
  ];
  const picked = await window.showQuickPick(items, { title: oneLine(text) });
  await picked?.run(server, chosen);
};

export async function find(server: Server, reference: Reference): Promise<Chosen> {
  const rune = (await runesOf(server, reference.uri)).find((each) => each.rune.id === reference.id);
  if (!rune) {
    throw new Error("that rune is gone");
  }
  return rune;
}

/** The only rune at the cursor that `fits`; else the user picks one, of all if none is there. */
export async function pick(server: Server, fits: (rune: Rune) => boolean): Promise<Chosen | undefined> {
  await server.client();
  const lists = await Promise.all(server.projects.map(({ uri }) => runesOf(server, uri)));
  const all = lists.flat().filter(({ rune }) => fits(rune));
  if (all.length === 0) {
    throw new Error("there is no rune to do that to");
  }
  const here = window.activeTextEditor && (await server.ask("locate", cursor()).catch(() => undefined));
  const near = all.filter(({ rune, reference }) => reference.uri === here?.project && rune.symbol === here.symbol.id);
  if (near.length === 1) {
    return near[0];
  }
  const items = (near.length > 0 ? near : all).map((chosen) => ({
    label: withoutIcons(oneLine(chosen.rune.text)),
    detail: withoutIcons(chosen.rune.symbol),
    chosen,
  }));
  return (await window.showQuickPick(items, { title: "Which rune?", matchOnDetail: true }))?.chosen;
}

export async function runesOf(server: Server, uri: string, words = ""): Promise<Chosen[]> {
  const runes = await server.ask("runes", uri, words);
  return runes.map((rune) => ({ rune, reference: { uri, id: rune.id } }));
}

function askText(title: string, value: string): Promise<string | typeof SEVERAL_LINES | undefined> {
  const box = Object.assign(window.createInputBox(), {
    title,
    value,
    placeholder: "What should the next reader know?",
    prompt: "For several lines, leave this empty: a file opens, and saving it saves the rune.",
    ignoreFocusOut: true,
  });
  return new Promise<string | typeof SEVERAL_LINES | undefined>((answer) => {
    box.onDidAccept(() => answer(box.value.trim() || SEVERAL_LINES));
    box.onDidHide(() => answer(undefined));
    box.show();
  }).finally(() => box.dispose());
}

/** The id of a symbol: one of the `candidates`, or what a search finds. */
function askSymbol(server: Server, project: string, candidates: string[]): Promise<string | undefined> {
  const list = window.createQuickPick<QuickPickItem & { id: string }>();
  const item = (id: string) => ({ id, label: withoutIcons(nameIn(id)), detail: withoutIcons(id), alwaysShow: true });
  list.title = "Move the rune to";
  list.placeholder = "Search for a symbol";
  list.items = candidates.map(item);
  const search = async (text: string) => {
    const ids = text.trim() ? (await server.ask("search", project, text)).symbols.map(({ id }) => id) : candidates;
    if (text === list.value) {
      list.items = ids.map(item);
    }
  };
  list.onDidChangeValue((text) => search(text).catch(showFault));
  return new Promise<string | undefined>((answer) => {
    list.onDidAccept(() => list.selectedItems[0] && answer(list.selectedItems[0].id));
    list.onDidHide(() => answer(undefined));
    list.show();
  }).finally(() => list.dispose());
}
