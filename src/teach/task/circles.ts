/** Refs, tokens and ids differ from one snapshot to the next where nothing else does. */
const HANDLES = /\b[a-z]{1,2}\d{3,}(?=:|\b)/g;

/** Counts how often a call has had the same result. One that keeps showing something new is making progress. */
export class Circles {
  private readonly counts = new Map<string, number>();

  timesSeen(tool: string, args: object, resultText: string): number {
    const key = `${tool} ${JSON.stringify(args)} ${resultText}`.replace(HANDLES, '');
    const times = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, times);
    return times;
  }
}
