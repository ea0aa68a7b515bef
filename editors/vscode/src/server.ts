/** The one language server of a window, which serves all its workspace folders. */

import { homedir } from "node:os";
import { EventEmitter, window, workspace } from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  MessageType,
  type Middleware,
  ShowMessageNotification,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import { explainInstalling, findProgram } from "./program";
import type { Commands, ProjectStatus, Status } from "./protocol";
import { withoutLinks } from "./text";

export type Phase = "off" | "missing" | "starting" | "running" | "stopped";

const WANTS_STATUS: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { synapseStatus: true };
  },
  initialize() {},
  clear() {},
  getState: () => ({ kind: "static" }),
};

export class Server {
  phase: Phase = "off";
  projects: ProjectStatus[] = [];
  program = "";
  middleware: Middleware = {};
  readonly log = window.createOutputChannel("Synapse", { log: true });

  private readonly statusChanged = new EventEmitter<void>();
  private readonly answersChanged = new EventEmitter<void>();
  readonly onStatus = this.statusChanged.event;
  readonly onAnswers = this.answersChanged.event;

  private running: LanguageClient | undefined;
  private starting: Promise<void> = Promise.resolve();
  private revision = -1;

  /** Start it, or start it anew. Restarts take turns. */
  restart(): Promise<void> {
    this.starting = this.starting.then(() => this.stop()).then(() => this.start());
    return this.starting;
  }

  async stop(): Promise<void> {
    const client = this.running;
    this.running = undefined;
    await client?.dispose().catch((fault) => this.log.error(fault));
  }

  /** The client, once it has started. */
  async client(): Promise<LanguageClient> {
    await this.starting;
    if (!this.running?.isRunning()) {
      throw new Error("it is not running; open a folder, or run “Synapse: Restart” to see why");
    }
    return this.running;
  }

  async ask<Name extends keyof Commands>(
    name: Name,
    ...args: Parameters<Commands[Name]>
  ): Promise<ReturnType<Commands[Name]>> {
    const client = await this.client();
    return client.sendRequest(ExecuteCommandRequest.type, { command: `synapse.${name}`, arguments: args });
  }

  private async start(): Promise<void> {
    const hasFolder = workspace.workspaceFolders?.some((folder) => folder.uri.scheme === "file");
    if (!hasFolder || !workspace.getConfiguration("synapse").get("enable")) {
      return this.enter("off");
    }
    this.enter("starting");
    try {
      this.program = await findProgram();
    } catch (fault) {
      void explainInstalling((fault as Error).message);
      return this.enter("missing");
    }
    this.running = this.makeClient();
    await this.running.start().catch(() => this.enter("stopped")); // the client has told the user
  }

  private makeClient(): LanguageClient {
    const client = new LanguageClient(
      "synapse",
      "Synapse",
      { command: this.program, args: ["lsp"], options: { cwd: homedir() } },
      { documentSelector: [{ scheme: "file" }], middleware: this.middleware, outputChannel: this.log },
    );
    client.registerFeature(WANTS_STATUS);
    client.onNotification("synapse/status", (status: Status) => this.takeStatus(status));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        client.onNotification(ShowMessageNotification.type, ({ type, message }) => showMessage(type, message));
        this.enter("running");
      } else {
        this.enter(newState === State.Starting ? "starting" : "stopped");
      }
    });
    return client;
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    this.takeStatus({ revision: -1, projects: [] });
  }

  private takeStatus({ revision, projects }: Status): void {
    const isNews = revision !== this.revision || projects.length !== this.projects.length;
    this.revision = revision;
    this.projects = projects;
    this.statusChanged.fire();
    if (isNews) {
      this.answersChanged.fire();
    }
  }
}

function showMessage(type: MessageType, message: string): void {
  const show = type === MessageType.Info ? window.showInformationMessage : window.showWarningMessage;
  void show(withoutLinks(message));
}
