// When a job is due. Timers stop while a machine sleeps, so the runner polls the clock instead.
import { Cron } from 'croner';
import { messageOf } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { JobError } from './problem.js';

export interface Timetable {
  schedule: string;
  /** Default: this machine's. */
  timezone?: string | null;
}

/** A run that starts later than this after its time is a catch-up. */
const ON_TIME_MS = 90_000;
/** A clock that goes back by more than this has been corrected, so the schedule starts again from the new time. */
const CORRECTION_MS = 3 * 3_600_000;

/** Throws if the schedule is not valid, or has no time after `after`. */
export function timesAfter({ schedule, timezone }: Timetable, after: Date, count = 1): Date[] {
  const refuse = (cause: string): JobError =>
    new JobError('bad_schedule', `The schedule ${quote(schedule)} ${cause}.`, 'Every Monday at 8 is "0 8 * * MON".');
  let times;
  try {
    times = new Cron(schedule, { timezone: timezone ?? undefined }).nextRuns(count, after);
  } catch (error) {
    throw refuse(`is not valid: ${messageOf(error).replace(/^Cron\w+: |\.$/g, '')}`);
  }
  if (times.length === 0) throw refuse('names no time that is still to come');
  return times;
}

export function nextTime({ schedule, timezone }: Timetable, after: Date): Date | undefined {
  return new Cron(schedule, { timezone: timezone ?? undefined }).nextRun(after) ?? undefined;
}

/** What to do now, given that the times up to `through` are dealt with. However many were missed, one run is due. */
export function dueAt(
  timetable: Timetable,
  through: Date,
  now: Date,
): { through: Date; run?: 'schedule' | 'catch_up' } {
  if (through.getTime() - now.getTime() > CORRECTION_MS) return { through: now };
  const next = nextTime(timetable, through);
  if (!next || next > now) return { through };
  return { through: now, run: now.getTime() - next.getTime() > ON_TIME_MS ? 'catch_up' : 'schedule' };
}
