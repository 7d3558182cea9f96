import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { CLI } from './mcp.js';
import { eventually } from './site.js';

const onWindows = process.platform === 'win32';

interface RunOptions {
  /** `null` leaves stdin open. */
  input?: string | Buffer | null;
  cwd?: string;
  env?: Record<string, string>;
}

/** A process that has exited but was not reaped counts as gone. */
export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A user of the built CLI, with a home, a temporary folder and a daemon of their own, and no display. */
export class User {
  readonly root = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'sh-')));
  readonly home = this.folder('home');
  readonly work = this.folder('work');
  readonly tmp = this.folder('tmp');
  readonly state = path.join(this.root, 'state');
  readonly socket = onWindows ? `\\\\.\\pipe\\${path.basename(this.root)}` : path.join(this.state, 'daemon.sock');
  readonly env = {
    ...process.env,
    ...{ HOME: this.home, USERPROFILE: this.home, XDG_CONFIG_HOME: '', TMPDIR: this.tmp },
    ...{
      SIDEHAND_HOME: this.state,
      SIDEHAND_SOCKET: onWindows ? this.socket : '',
      SIDEHAND_TOKEN: '',
      DISPLAY: '',
      WAYLAND_DISPLAY: '',
    },
  };

  folder(name: string) {
    mkdirSync(path.join(this.root, name), { recursive: true });
    return path.join(this.root, name);
  }

  /** Writes a file, by its path from the working folder. */
  file(name: string, content: string | Buffer, mode?: number) {
    const file = path.resolve(this.work, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    return file;
  }

  async run(args: string[], { input = '', cwd = this.work, env }: RunOptions = {}) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...this.env, ...env } });
    if (input !== null) child.stdin.on('error', () => {}).end(input);
    const [out, err, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { code, out, err };
  }

  async json(args: string[], options?: RunOptions) {
    return JSON.parse((await this.run([...args, '--json'], options)).out);
  }

  /** Runs `sidehand serve --port 0` until `dispose`. */
  async serve(flags: string[] = [], env = {}) {
    const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...flags], {
      cwd: this.work,
      env: { ...this.env, ...env },
    });
    const exited = once(child, 'exit');
    let [out, log] = ['', ''];
    child.stdout.on('data', (chunk) => (out += chunk));
    child.stderr.on('data', (chunk) => (log += chunk));
    const url = await eventually(() => {
      if (child.exitCode !== null) throw new Error(`serve exited: ${log}`);
      return /http:[^,]+/.exec(out)?.[0];
    });
    const token = { ...this.env, ...env }.SIDEHAND_TOKEN || readFileSync(path.join(this.state, 'token'), 'utf8');
    const request = (route: string, body?: unknown, headers = {}, signal?: AbortSignal) =>
      send(url + route, body, { authorization: `Bearer ${token}`, ...headers }, signal);
    const call = async (tool: string, args = {}) => (await request(`/v1/tools/${tool}`, args)).body;
    return { child, exited, url, token, request, call, log: () => log };
  }

  async dispose() {
    const { pid } = existsSync(this.socket) ? await this.json(['status']) : { pid: undefined };
    if (pid) {
      process.kill(pid);
      await eventually(() => !isAlive(pid));
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A user for the length of this test. */
export function newUser() {
  const user = new User();
  onTestFinished(() => user.dispose());
  return user;
}

/** One request on a new connection. `fetch` would not let a test set Host or Origin. */
export async function send(url: string, body?: unknown, headers = {}, signal?: AbortSignal) {
  const request = http.request(url, { method: body === undefined ? 'GET' : 'POST', headers, agent: false, signal });
  request.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  const [response] = await once(request, 'response');
  const content = await text(response);
  const isJson = response.headers['content-type']?.includes('json');
  return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(content) : content };
}
