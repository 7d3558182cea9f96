import { spawn, type ChildProcess } from 'node:child_process';
import type { Deadline } from '../../../contract/deadline.js';
import { SidehandError } from '../../../contract/errors.js';
import { packageFile } from '../../../contract/package.js';
import type { Methods, Reply, Request } from './serve.js';

/** A call that is merely slow may finish after its deadline, so that the child keeps what it holds. */
const GRACE_MS = 1_000;

interface Running {
  process: ChildProcess;
  waiting: Map<number, (reply: Reply) => void>;
}

/**
 * A module that runs in a process of its own, because its native calls can block for as long as an app is frozen.
 * It starts on first use, is killed when it is stuck, and starts afresh on the next call.
 */
export class Child<Api extends Methods> {
  private running: Running | undefined;
  private lastId = 0;

  /** `script` is a path under src/native/platform, without extension. A child that `tidies` is left to exit by itself. */
  constructor(
    private readonly script: string,
    private readonly tidies = false,
  ) {}

  async call<Name extends keyof Api & string>(
    method: Name,
    args: Parameters<Api[Name]>,
    deadline: Deadline,
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    deadline.check();
    const { process: child, waiting } = (this.running ??= this.start());
    const id = ++this.lastId;
    const answered = new Promise<Reply>((resolve) => waiting.set(id, resolve));
    child.send({ id, method, args } satisfies Request);
    const { value, error } = await deadline.race(answered).catch((timeout: unknown) => {
      if (!this.tidies) setTimeout(() => waiting.has(id) && child.kill('SIGKILL'), GRACE_MS).unref();
      throw timeout;
    });
    if (error) throw SidehandError.from(error);
    return value as Awaited<ReturnType<Api[Name]>>;
  }

  close(): void {
    const child = this.running?.process;
    this.running = undefined;
    if (!this.tidies) child?.kill('SIGKILL');
    else if (child?.connected) child.disconnect();
  }

  private start(): Running {
    // Its output goes nowhere: some addons print, and our own stdout may be carrying MCP.
    const child = spawn(process.execPath, [packageFile(`dist/native/platform/${this.script}.js`)], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
      // Under a daemon, which has no console, Windows would open one for it, in front.
      windowsHide: true,
      detached: this.tidies,
    });
    const waiting: Running['waiting'] = new Map();
    const settle = (reply: Reply): void => {
      waiting.get(reply.id)?.(reply);
      waiting.delete(reply.id);
    };
    const onGone = (cause: string): void => {
      if (this.running?.process === child) this.running = undefined;
      const error = {
        code: child.killed ? 'operation_timeout' : 'internal_error',
        message: `The process that talks to the desktop ${child.killed ? 'was stuck and has been ended' : cause}.`,
        hint: 'See whether the app responds, then look at its state again.',
      } as const;
      for (const id of [...waiting.keys()]) settle({ id, error });
    };
    child.on('message', settle);
    child.on('exit', (code, signal) => onGone(`exited with ${signal ?? code}`));
    child.on('error', (error) => onGone(`failed: ${error.message}`));
    // While a call waits, its deadline keeps this process alive.
    child.unref();
    child.channel?.unref();
    return { process: child, waiting };
  }
}
