// The daemon's saved jobs, and the routes by which the person's own commands reach them and the app's link.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { FastifyInstance } from 'fastify';
import type { App } from '../app/app.js';
import type { AppSetUp } from '../app/calls.js';
import type { Commands } from '../app/commands.js';
import { ignore } from '../contract/debug.js';
import { invalidArguments, messageOf, SidehandError } from '../contract/errors.js';
import { jobsFolder } from '../jobs/store.js';
import { isAppKey } from '../runtime/daemon/app-key.js';
import { defaultSocket } from '../runtime/daemon/protocol.js';
import type { Host } from '../session/host.js';

type JobRequest = { Params: { command: string }; Body: { key?: unknown; args?: unknown } | undefined };

/** Names the socket of the daemon that last had the jobs. */
const ownerFile = (): string => path.join(jobsFolder(), 'daemon');

export class JobRoutes {
  private opening: Promise<App> | undefined;
  private isClosed = false;

  constructor(
    server: FastifyInstance,
    host: Host,
    private readonly setUp: AppSetUp & { socket: string },
  ) {
    server.post<JobRequest>('/v1/jobs/:command', async ({ socket, body, params: { command } }) => {
      if (socket.localPort !== undefined || !isAppKey(body?.key))
        throw new SidehandError(
          'policy_denied',
          'Jobs and the app are for the person alone.',
          'Run sidehand app, with the SIDEHAND_HOME of this daemon.',
        );
      const app = await this.open();
      if (command === 'link') return { url: await app.link(host) };
      const { commands } = app;
      if (command === 'constructor' || !Object.hasOwn(Object.getPrototypeOf(commands) as object, command))
        throw invalidArguments('There is no such command.', 'Run sidehand stop, so that the newer Sidehand starts.');
      return (await commands[command as keyof Commands](body?.args as never)) ?? {};
    });
  }

  /** Takes up the schedules, unless this daemon is one that a program has started for itself. */
  resume(): void {
    const { socket } = this.setUp;
    if (!existsSync(ownerFile()) || ![defaultSocket(), readFileSync(ownerFile(), 'utf8')].includes(socket)) return;
    this.open().catch((error: unknown) => console.error(`sidehand: The jobs are not run here: ${messageOf(error)}`));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await (await this.opening?.catch(ignore('opening the jobs')))?.close();
  }

  private open(): Promise<App> {
    if (this.isClosed) throw new SidehandError('daemon_unavailable', 'The daemon is stopping.', 'Try again.');
    return (this.opening ??= this.load().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    }));
  }

  private async load(): Promise<App> {
    const app = await (await import('../app/app.js')).App.open(this.setUp);
    writeFileSync(ownerFile(), this.setUp.socket);
    return app;
  }
}
