/** Heat in the gutter: a bar beside each line, as strong as the heat of its innermost symbol. */

import { type Disposable, Range, type TextEditor, Uri, window } from "vscode";
import type { Server } from "./server";

/** The least heat of each shade. An edit adds 1, which halves in a month. */
const SHADES = [
  { least: 0.05, opacity: 0.25 },
  { least: 0.5, opacity: 0.45 },
  { least: 1.5, opacity: 0.7 },
  { least: 4, opacity: 1 },
];

export class HeatGutter implements Disposable {
  private isOn = false;
  private readonly bars = SHADES.map(({ opacity }) =>
    window.createTextEditorDecorationType({ gutterIconPath: bar(opacity), gutterIconSize: "100% 100%" }),
  );
  private readonly listeners: Disposable[];

  constructor(private readonly server: Server) {
    const redraw = () => this.isOn && this.draw().catch((fault) => server.log.warn(String(fault)));
    this.listeners = [server.onAnswers(redraw), window.onDidChangeVisibleTextEditors(redraw)];
  }

  toggle(): Promise<unknown> {
    this.isOn = !this.isOn;
    return this.draw();
  }

  dispose(): void {
    for (const each of [...this.bars, ...this.listeners]) {
      each.dispose();
    }
  }

  private draw(): Promise<unknown> {
    return Promise.all(window.visibleTextEditors.map((editor) => this.drawIn(editor)));
  }

  private async drawIn(editor: TextEditor): Promise<void> {
    const symbols = this.isOn ? await this.server.ask("heat", editor.document.uri.toString()) : [];
    const shadeOfLine = new Map<number, number>();
    for (const { range, warmth } of this.isOn ? symbols : []) {
      const shade = SHADES.findLastIndex(({ least }) => (warmth?.heat ?? 0) >= least);
      for (let line = range.start.line; line <= range.end.line; line++) {
        shadeOfLine.set(line, shade);
      }
    }
    for (const [shade, decoration] of this.bars.entries()) {
      const lines = [...shadeOfLine.keys()].filter((line) => shadeOfLine.get(line) === shade);
      editor.setDecorations(
        decoration,
        lines.map((line) => new Range(line, 0, line, 0)),
      );
    }
  }
}

function bar(opacity: number): Uri {
  const svg =
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" preserveAspectRatio="none">' +
    `<rect x="9" width="5" height="16" fill="#f0642d" opacity="${opacity}"/></svg>`;
  return Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`);
}
