import type { Json } from '../record/record.ts';

/** Where a host keeps its hooks, and what to put there. */
export interface Setup {
  readonly settingsFile: string;
  /** Kept beside the settings, so that deleting the state directory does not take the hook with it. */
  readonly launcherFile: string;
  /** The entry for each list under `hooks`, given the shell command that starts the hook. */
  entries(command: string): Readonly<Record<string, Json>>;
  /** Shell text that answers the event on stdin without Node. `$problem` is safe inside a JSON string. */
  readonly lastResort: string;
  /** The exit status after a crash, with the cause on stderr. The event is used up, so its mode is not known. */
  readonly crashStatus: number;
  /** Why the host would not run the hooks in this settings text, if it would not. */
  whyIgnored(settings: string): string | undefined;
}

export interface Mode {
  /** The hook records, and never asks, rewrites or denies. */
  readonly observing: boolean;
}

/** A coding agent that calls hooks. */
export interface Host {
  readonly title: string;
  setup(env: NodeJS.ProcessEnv, mode: Mode): Setup;
  /**
   * The answer to one event, or nothing for no opinion.
   * INVARIANT: it never rejects, even if `event` does, because a host runs the call when its hook fails.
   */
  answer(event: Promise<unknown>, env: NodeJS.ProcessEnv, mode: Mode): Promise<object | undefined>;
}
