// What the report shows of a run, however many rows there are.
import type { InlineImage } from '../../contract/result.js';
import type { Step } from '../file/flow.js';

export interface Attempt {
  lane: number;
  startMs: number;
  durationMs: number;
  picture?: InlineImage;
}

export interface StepSeen {
  step: Step;
  durationMs: number;
  picture?: InlineImage;
}

interface Camera {
  picture(): Promise<InlineImage | undefined>;
}

const MOST = { failurePictures: 20, steps: 30, attempts: 1_000, pictureChars: 2_500_000 };

export class RunTrace {
  /** Of the first jobs and the first failures, by the job's index. */
  readonly attempts = new Map<number, Attempt>();
  /** The steps of the first row that this run took. */
  readonly firstRow: StepSeen[] = [];
  private pictureChars = 0;
  private pictured = 0;

  constructor(private readonly onPicture: (job: number, picture: InlineImage) => void) {}

  async noteStep(camera: Camera, step: Step, durationMs: number): Promise<void> {
    if (this.firstRow.length < MOST.steps)
      this.firstRow.push({ step, durationMs, picture: await this.picture(camera) });
  }

  async noteAttempt(camera: Camera, job: number, attempt: Attempt, wentWrong: boolean): Promise<void> {
    const isPictured = wentWrong && this.pictured++ < MOST.failurePictures;
    if (this.attempts.size < MOST.attempts || isPictured) this.attempts.set(job, attempt);
    if (isPictured) attempt.picture = await this.picture(camera);
    if (attempt.picture) this.onPicture(job, attempt.picture);
  }

  /** A check has found something else than the job's record, and its page still shows that. */
  async noteFinding(camera: Camera, job: number): Promise<void> {
    const picture = this.pictured++ < MOST.failurePictures ? await this.picture(camera) : undefined;
    if (!picture) return;
    Object.assign(this.attempts.get(job) ?? {}, { picture });
    this.onPicture(job, picture);
  }

  private async picture(camera: Camera): Promise<InlineImage | undefined> {
    if (this.pictureChars > MOST.pictureChars) return undefined;
    const picture = await camera.picture();
    this.pictureChars += picture?.data.length ?? 0;
    return picture;
  }
}
