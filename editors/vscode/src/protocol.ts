/** The parts of the server's answers that the extension reads. `docs/editors.md` lists the commands. */

import type { Location, Range, TextDocumentPositionParams } from "vscode-languageclient";

/** A symbol or a rune. `uri` is any file or folder of its project. */
export interface Reference {
  uri: string;
  id: string;
}

export type SymbolArgument = Reference | TextDocumentPositionParams;

export interface CodeSymbol {
  id: string;
  file: string;
  qualified_name: string;
  kind: string;
  start_line: number;
}

export interface Rune {
  id: string;
  symbol: string;
  text: string;
  tags: string[];
  status: "current" | "stale" | "orphaned";
  author: string;
  updated: string;
  candidates: string[];
  shared: boolean;
}

/** A line that may use a symbol, although the graph has no edge from it. */
export interface Site {
  file: string;
  line: number;
  name: string;
  reason?: string;
}

export interface ImpactRow extends CodeSymbol {
  line: number;
  via: string[];
  confidence: number;
}

export interface Impact {
  symbol: CodeSymbol;
  symbols: ImpactRow[];
  truncated: boolean;
  risk: string;
  risk_reason: string;
  tests: CodeSymbol[];
  unresolved_sites: Site[];
  blind_spots: Site[];
}

export interface Changes {
  broken: (CodeSymbol & { line: number; target: string; certain: boolean })[];
  tests: (CodeSymbol & { certain: boolean })[];
  test_total: number;
  untested: CodeSymbol[];
  changed: CodeSymbol[];
  renamed: CodeSymbol[];
  added: CodeSymbol[];
  blind_spots: Site[];
  diagnostics: { path: string; message: string }[];
}

export interface ProjectStatus {
  uri: string;
  state: "indexing" | "current" | "stale";
  detail: string;
}

/** `revision` grows whenever an answer may have changed. */
export interface Status {
  revision: number;
  projects: ProjectStatus[];
}

/** Each command's arguments and answer, by its name after `synapse.`. */
export interface Commands {
  locate(symbol: SymbolArgument): { project: string; symbol: CodeSymbol; location: Location | null };
  search(uri: string, text: string): { symbols: CodeSymbol[] };
  runes(uri: string, text: string): Rune[];
  impact(symbol: Reference): Impact;
  changes(uri: string): Changes | null;
  heat(uri: string): { range: Range; warmth: { heat: number } | null }[];
  addRune(symbol: Reference, text: string): Rune;
  editRune(rune: Reference, text: string): Rune;
  confirmRune(rune: Reference): Rune;
  moveRune(rune: Reference, symbol: Reference): Rune;
  shareRune(rune: Reference): Rune;
  deleteRune(rune: Reference): Rune;
  askAddRune(symbol: Reference): string;
  askEditRune(rune: Reference): string;
}
