import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { ignore } from '../contract/debug.js';
import { within } from '../contract/deadline.js';

const FRAMES_PER_SECOND = 4;
const FINISH_MS = 20_000;
/** Tabs and windows of any size are fitted into one frame. */
const FIT = 'scale=1280:800:force_original_aspect_ratio=decrease,pad=1280:800:-1:-1,format=yuv420p';

/** Pictures taken at a steady rate, encoded by ffmpeg as they come. */
export class Video {
  /** Why there is no video. */
  problem: string | undefined;

  private readonly ffmpeg: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;
  private readonly timer = setInterval(() => this.tick(), 1000 / FRAMES_PER_SECOND).unref();
  private latest: Buffer | undefined;
  private capturing = false;

  /** `capture` returns a PNG, or nothing while none can be taken; the last one then stays on. */
  constructor(
    readonly file: string,
    private readonly capture: () => Promise<Buffer | undefined>,
  ) {
    const input = ['-f', 'image2pipe', '-c:v', 'png', '-framerate', String(FRAMES_PER_SECOND), '-i', '-'];
    this.ffmpeg = spawn('ffmpeg', ['-v', 'error', ...input, '-vf', FIT, '-n', file], { windowsHide: true });
    let complaint = '';
    this.ffmpeg.stderr.on('data', (data: Buffer) => (complaint ||= data.toString().split('\n')[0] ?? ''));
    // If ffmpeg closes its input, its exit status gives the reason.
    this.ffmpeg.stdin.on('error', ignore('writing to ffmpeg'));
    this.exited = once(this.ffmpeg, 'close')
      .then(
        ([code]) => code !== 0 && (this.problem ??= `ffmpeg failed: ${complaint}`),
        () => (this.problem = 'ffmpeg is not installed, or not on the PATH.'),
      )
      .finally(() => clearInterval(this.timer));
  }

  /** Resolves once it is known whether ffmpeg runs. */
  async started(): Promise<void> {
    if (this.ffmpeg.pid === undefined) await this.exited;
  }

  /** Adds an action's own screenshot, so that even a quick action appears in the video. */
  show(picture: Buffer): void {
    this.latest = picture;
    this.write();
  }

  async finish(): Promise<void> {
    clearInterval(this.timer);
    if (!this.latest) this.problem ??= 'There was nothing to film.';
    this.ffmpeg.stdin.end();
    const finished = this.exited.then(() => true);
    if (await within(FINISH_MS, finished)) return;
    this.problem = 'ffmpeg did not finish in time.';
    this.ffmpeg.kill('SIGKILL');
  }

  private tick(): void {
    // Drop frames while the encoder is behind, rather than buffer them.
    if (!this.ffmpeg.stdin.writableNeedDrain) this.write();
    if (this.capturing) return;
    this.capturing = true;
    void this.capture()
      .then((picture) => (this.latest = picture ?? this.latest))
      .catch(ignore('capturing a frame'))
      .finally(() => (this.capturing = false));
  }

  private write(): void {
    if (this.latest && this.ffmpeg.stdin.writable) this.ffmpeg.stdin.write(this.latest);
  }
}
