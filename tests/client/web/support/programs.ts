// Runs Tickwire's programs for a test, and cleans up after it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { cleanUp } from "./clean_up.js";

// run.mjs defines these.
declare const BUILD_FOLDER: string;
declare const SOURCE_FOLDER: string;
export const buildFolder = BUILD_FOLDER;
export const sourceFolder = SOURCE_FOLDER;

const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("TICKWIRE_")),
);

export interface Server {
  readonly tcp: string;
  readonly http: string;
  /** Flags for another server in this one's place. */
  readonly samePorts: string[];
  readonly exited: Promise<unknown>;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

/** `command` is cut at spaces; `more` is passed as it is. */
export async function serve(t: TestContext, command: string, ...more: string[]): Promise<Server> {
  const [program = "", ...words] = command.split(" ");
  const ports = more.includes("--listen")
    ? []
    : ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"];
  const flags = [...words, ...more, ...ports, "--log-level", "error"];
  const child = spawn(join(buildFolder, "bin", program), flags, {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  cleanUp(t, () => stop("SIGKILL"));

  const hosts = new Map<string, string>();
  for await (const line of createInterface(child.stdout)) {
    const { protocol, host } = new URL(line.replace("listening on ", ""));
    const [tcp, http] = [hosts.set(protocol, host).get("tcp:"), hosts.get("http:")];
    if (tcp && http) {
      return {
        tcp,
        http: `http://${http}`,
        samePorts: ["--listen", tcp, "--http", http],
        exited,
        stop,
      };
    }
  }
  throw new Error(`${command} did not start`);
}

/** The output of a program that must succeed. */
export function run(command: string, ...more: string[]): string {
  const [program = "", ...words] = command.split(" ");
  return execFileSync(
    join(buildFolder, "bin", program),
    [...words, ...more, "--log-level", "error"],
    {
      env,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    },
  );
}

export function scratchFile(t: TestContext, name: string): string {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-web-"));
  cleanUp(t, () => {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return join(folder, name);
}
