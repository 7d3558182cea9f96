// The jobs of a daemon, with the two ways to them: the app's page, and the commands.
import { Jobs } from '../jobs/jobs.js';
import type { Host } from '../session/host.js';
import { appLink } from '../watch/server.js';
import type { AppSetUp, Parts } from './calls.js';
import { Commands } from './commands.js';
import { Routes } from './routes.js';
import { Teacher } from './teacher.js';
import { Uploads } from './uploads.js';

export class App {
  readonly commands: Commands;
  private routes: Routes | undefined;

  private constructor(private readonly parts: Parts) {
    this.commands = new Commands(parts.jobs);
  }

  static async open(setUp: AppSetUp): Promise<App> {
    const jobs = await Jobs.open(setUp);
    return new App({ ...setUp, jobs, teacher: new Teacher(jobs, setUp.settings), uploads: new Uploads() });
  }

  /** No port is open until this is asked for. */
  link(host: Host): Promise<string> {
    return appLink(host, (this.routes ??= new Routes(this.parts)));
  }

  async close(): Promise<void> {
    const { teacher, jobs, uploads } = this.parts;
    uploads.clear();
    await Promise.allSettled([teacher.close(), jobs.close()]);
  }
}
