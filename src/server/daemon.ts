import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { AppSetUp } from '../app/calls.js';
import { invalidArguments, messageOf, SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { packageVersion } from '../contract/package.js';
import type { Ask } from '../runtime/client.js';
import { tokenFile, type DaemonStatus } from '../runtime/daemon/protocol.js';
import { describeSettings } from '../runtime/daemon/settings-summary.js';
import { Runtime } from '../runtime/runtime.js';
import { sessionsOf } from '../session/sessions.js';
import { addMcpRoute, createApp } from './app.js';
import { JobRoutes } from './job-routes.js';
import type { McpOptions } from './mcp.js';
import { guardPort, newToken, saveToken } from './port-guard.js';
import { callerOf } from './replies.js';
import { claimSocket } from './socket.js';
import { addToolRoutes } from './tool-routes.js';

export interface DaemonSetUp extends McpOptions, AppSetUp {
  socket: string;
  /** Also listens on this port of loopback. 0 takes any free one. */
  port?: number;
  /** The person at the daemon's own terminal. */
  ask?: Ask;
  /** A caller has asked the daemon to stop, and has been answered. */
  onStop(): void;
}

const revokeSchema = z.union([z.strictObject({ session: z.string() }), z.strictObject({ all: z.literal(true) })]);

/** One runtime behind one app, on a socket and perhaps a port. */
export class Daemon {
  private readonly app: FastifyInstance = createApp();
  private readonly runtime: Runtime;
  private readonly launched: Omit<DaemonStatus, 'sessions'>;
  private readonly jobs: JobRoutes;
  private portServer: http.Server | undefined;

  constructor(private readonly setUp: DaemonSetUp) {
    const settings = { ...setUp.settings, idleMs: setUp.settings.idleMs ?? LIMITS.idleMs };
    this.runtime = new Runtime(settings, { ask: setUp.ask, onCall: (record) => this.app.log.info(record, 'call') });
    this.launched = {
      pid: process.pid,
      version: packageVersion(),
      started_at: new Date().toISOString(),
      socket: setUp.socket,
      settings: describeSettings({ ...settings, permissionMode: this.runtime.host.policy.mode }),
    };
    this.app.addHook('onRequest', (request) => Promise.resolve(this.checkExpectations(callerOf(request)?.expects)));
    addToolRoutes(this.app, this.runtime);
    addMcpRoute(this.app, this.runtime, setUp);
    this.jobs = new JobRoutes(this.app, this.runtime.host, setUp);
    this.addOwnRoutes();
  }

  get status(): DaemonStatus {
    return { ...this.launched, sessions: sessionsOf(this.runtime.host).list().length };
  }

  async listen(): Promise<void> {
    const { socket, port } = this.setUp;
    await Promise.all([this.app.ready(), this.runtime.flowTools()]);
    try {
      await claimSocket(socket, () => this.app.listen({ path: socket }));
      if (port !== undefined) await this.listenOnPort(port);
    } catch (error) {
      await this.app.close();
      throw error;
    }
    const { version, url, settings } = this.launched;
    this.app.log.info({ version, url, settings }, 'ready');
    this.jobs.resume();
  }

  /** Calls in flight are answered first, with `session_ended`. */
  async close(): Promise<void> {
    await Promise.all([this.runtime.close(), this.jobs.close()]);
    this.portServer?.close();
    await this.app.close();
    this.app.log.info('stopped');
  }

  private async listenOnPort(port: number): Promise<void> {
    const token = process.env.SIDEHAND_TOKEN || newToken();
    const logRefusal = (httpStatus: number): void => this.app.log.warn({ httpStatus }, 'request refused');
    const server = http.createServer(guardPort(token, this.app.routing.bind(this.app), logRefusal));
    server.keepAliveTimeout = this.app.server.keepAliveTimeout;
    await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
      throw new SidehandError(
        'daemon_unavailable',
        `Cannot listen on port ${port}: ${messageOf(error)}.`,
        'Give another --port.',
      );
    });
    this.portServer = server;
    this.launched.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    if (process.env.SIDEHAND_TOKEN) return;
    saveToken(token);
    this.launched.token_file = tokenFile();
  }

  /** A caller that asks for a policy must never be served under another. */
  private checkExpectations(expects: Record<string, string> = {}): void {
    const { settings } = this.launched;
    const differences = Object.entries(expects)
      .filter(([flag, value]) => settings[flag] !== value)
      .map(([flag, value]) => `${flag} is ${settings[flag] ?? 'not set'} there, and ${value} here`);
    if (differences.length === 0) return;
    throw new SidehandError(
      'policy_denied',
      `The running daemon was started with other flags: ${differences.join('; ')}.`,
      'Flags are fixed at launch. Leave them out, run sidehand stop first, or give another --socket.',
    );
  }

  private addOwnRoutes(): void {
    const { app, runtime } = this;
    const sessions = sessionsOf(runtime.host);
    app.get('/healthz', () => ({ status: 'ok' }));
    app.get('/v1/status', () => this.status);
    app.post('/v1/revoke', async (request) => {
      const which = revokeSchema.safeParse(request.body).data;
      if (!which) throw invalidArguments('Give {"session":LABEL} or {"all":true}.');
      const ended = sessions
        .list()
        .map(({ label }) => label)
        .filter((label) => 'all' in which || which.session === label);
      await Promise.all(ended.map((label) => sessions.end(label)));
      return { ended };
    });
    app.post('/v1/watch', async (request) => {
      // The link answers --confirm questions, which a caller on the port must not do for itself.
      if (request.socket.localPort !== undefined)
        throw new SidehandError('policy_denied', 'The watch link is not given out on the port.', 'Run sidehand watch.');
      return { url: await (await import('../watch/server.js')).ownerLink(runtime.host) };
    });
    app.post('/v1/stop', async (_request, reply) => {
      const closed = once(reply.raw, 'close');
      await Promise.all([runtime.close(), this.jobs.close()]);
      void closed.finally(() => this.setUp.onStop());
      return { pid: process.pid };
    });
  }
}
