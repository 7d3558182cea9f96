// What `sidehand job` asks of the daemon. Its requests are from the person's own command, so their shapes are trusted.
import { detailOf, summaryOf } from '../jobs/describe.js';
import type { Jobs } from '../jobs/jobs.js';
import { canMail } from '../jobs/notices.js';
import { errorOf, JobError } from '../jobs/problem.js';
import { exported } from '../jobs/share.js';
import { newJob, type SavedJob } from '../jobs/store.js';
import type { JobDetail, JobSummary, RunProgress, RunRecord } from '../jobs/views.js';
import { Inbox } from '../jobs/inbox.js';
import type { JobRun } from '../jobs/run.js';
import type { Settings } from '../session/settings.js';

type Named = { job: string };

interface RunStatus {
  /** Undefined while it waits for an earlier run of its job. */
  progress?: RunProgress;
  asking?: JobRun['asking'];
  record?: RunRecord;
  /** Once it has ended: the first of the job's rows that need a person. */
  attention?: string[];
}

const ROWS_NAMED = 20;
/** How long a run's result is kept for its command to fetch. */
const RESULT_KEPT_MS = 60_000;

export class Commands {
  private readonly runs = new Map<string, { run: JobRun; record?: RunRecord; error?: unknown }>();

  constructor(private readonly jobs: Jobs) {}

  async add(given: Partial<SavedJob> & Pick<SavedJob, 'name' | 'flow'>): Promise<JobDetail & { canMail: boolean }> {
    const runner = await this.jobs.add(
      { ...newJob(given.name, given.flow), ...given, file: given.rows ?? undefined },
      undefined,
      async (job) => {
        // What is wrong with the rows should show now, and not on Monday at 8.
        const { problem } = given.rows && job.takes === 'file' ? await job.sheet : {};
        if (problem) throw errorOf(problem);
      },
    );
    return { ...(await detailOf(runner)), canMail: canMail() };
  }

  list(): { jobs: JobSummary[]; damaged: string[] } {
    return { jobs: this.jobs.all.map(summaryOf), damaged: [...this.jobs.damaged.values()] };
  }

  get({ job }: Named): Promise<JobDetail> {
    return detailOf(this.jobs.find(job));
  }

  /** With a folder and no `rows`, there is a run for each file in it. */
  async start({ job: name, rows }: Named & { rows?: string }): Promise<{ runs: string[] }> {
    const runner = this.jobs.find(name);
    const { saved, takes } = runner.job;
    runner.job.requireReady();
    const inFolder = !rows && saved.folder ? await runner.filesInFolder(saved.folder) : undefined;
    if (takes === 'file' && !(rows ?? saved.rows ?? saved.folder ?? saved.file))
      throw new JobError('needs_rows', 'This job needs a file of rows.', 'Give --rows FILE.');
    const runs = (inFolder?.map(({ file }) => file) ?? [rows]).map((file) => {
      const { run, ended } = runner.start({ trigger: 'command', file });
      const end = (result: { record?: RunRecord; error?: unknown }): void => {
        this.runs.set(run.id, { run, ...result });
        setTimeout(() => this.runs.delete(run.id), RESULT_KEPT_MS).unref();
      };
      this.runs.set(run.id, { run });
      ended.then(
        (record) => end({ record }),
        (error: unknown) => end({ error }),
      );
      return run.id;
    });
    return { runs };
  }

  follow({ job, run: id }: Named & { run: string }): RunStatus {
    const runner = this.jobs.find(job);
    const { run, record, error } = this.runs.get(id) ?? {};
    if (error) throw error as Error;
    if (!run)
      throw new JobError('interrupted', 'The daemon stopped during the run.', 'Run it again: no row is entered twice.');
    if (!record) return { progress: runner.current === run ? run.progress : undefined, asking: run.asking };
    const items = new Inbox(runner).items.slice(0, ROWS_NAMED).map((item) => item.make());
    const attention = items.flatMap((item) => {
      if (item.kind !== 'row') return [];
      const { file, line, label } = item.row;
      const place = file && line ? `line ${line} of ${file}` : file || label || 'its row';
      return `${place}, ${item.status}: ${item.reason.detail}`;
    });
    return { record, attention };
  }

  stop({ runs }: { runs: string[] }): void {
    for (const id of runs) this.runs.get(id)?.run.stopping.abort();
  }

  export({ job }: Named): { text: string } {
    return { text: exported(this.jobs.find(job).job) };
  }

  async import({ file, ...options }: { file: string; name?: string; launch: Settings }): Promise<JobDetail> {
    return detailOf(await this.jobs.import(file, options));
  }

  accept({ job }: Named): void {
    this.jobs.accept(this.jobs.find(job));
  }

  secret({ job, name, value }: Named & { name: string; value: string }): Promise<void> {
    return this.jobs.find(job).job.setSecret(name, value, 'keychain');
  }

  /** `kept` is the folder in which the files that it saved stay. */
  async remove({ job }: Named): Promise<{ kept?: string }> {
    return { kept: await this.jobs.remove(this.jobs.find(job)) };
  }
}
