/** Phrases, and keeping the project's text from being read as VS Code's markup. */

import { Uri, window } from "vscode";
import type { CodeSymbol } from "./protocol";

/** For lenses, pick lists and the status bar, where `$(name)` would be an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

/** For notifications, where `[text](command:…)` would be a link that runs a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}

export function nameOf(symbol: CodeSymbol): string {
  return symbol.kind === "module" ? symbol.file : symbol.qualified_name;
}

/** `shop/cart.py:Cart.total:method` as `Cart.total`, and a module as its file. */
export function nameIn(id: string): string {
  const [file = id, name, kind] = id.split(":");
  return (kind === "module" || !name ? file : name).replace(/%3A|%25/g, decodeURIComponent);
}

export function folderName(uri: string): string {
  return Uri.parse(uri).path.split("/").at(-1) || uri;
}

export function showFault(fault: unknown): void {
  const text = fault instanceof Error ? fault.message : String(fault);
  void window.showErrorMessage(withoutLinks(`Synapse: ${text}`));
}
