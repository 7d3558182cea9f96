// Fills several fields: checks them all, enters each in turn, restores what a reload lost, and reads them all back.
import { hasCode, SidehandError, type ErrorCode } from '../../contract/errors.js';
import type { Observation } from '../../contract/evidence.js';
import type { Action } from '../act/action.js';
import { isInterruption } from '../act/perform.js';
import { incomplete, unlessGone } from '../errors.js';
import { findEach, isAbsence } from '../locate/find.js';
import type { Resolved } from '../locate/locator.js';
import { noteReadBack } from './committed.js';
import { leave, readBack, refuseIfNotYet, repairField } from './enter.js';
import { isTyped } from './field.js';
import { Job, type FieldRequest } from './fill-job.js';
import { putBack } from './put-back.js';

/** How often a form may reload and lose values before the fill gives up. */
const MOST_RESTORES = 3;
const ABOUT_THE_CALL: ReadonlySet<ErrorCode> = new Set([
  'operation_timeout',
  'operation_cancelled',
  'browser_dialog_open',
]);

/** Adds the field's name to an error that is about that field. */
function naming(job: Job, error: SidehandError, more = ''): SidehandError {
  if (ABOUT_THE_CALL.has(error.code)) return error;
  const message = error.detail?.wanted ? error.message : `${job.label}: ${error.message}`;
  return new SidehandError(error.code, message + more, error.hint, { ...error.detail, ref: job.result.ref });
}

/** Refuses before any input if a field is wrong. A field that is missing may be one that an earlier field reveals. */
async function checkAll({ visit }: Action, jobs: Job[]): Promise<void> {
  const unfound = jobs.filter(({ target }) => !target);
  const descriptions = unfound.map(({ description }) => description);
  const matches = await findEach(visit, descriptions, 'fill');
  const plans = await Promise.allSettled(
    jobs.map(async (job) => {
      const match = matches[unfound.indexOf(job)];
      if (match instanceof SidehandError) throw match;
      if (match) job.adopt(match);
      return job.target && job.plan(job.target);
    }),
  );
  let mayUnlock = false;
  for (const [index, planned] of plans.entries()) {
    const job = jobs[index] as Job;
    try {
      if (planned.status === 'rejected') {
        const mayPass = hasCode(planned.reason, 'browser_ref_stale') || (mayUnlock && !job.target);
        if (job.isByName && mayPass) continue;
        throw planned.reason;
      }
      // What an earlier field may enable or load is judged when its turn comes.
      if (planned.value && !mayUnlock) refuseIfNotYet(planned.value);
      mayUnlock ||= !planned.value || !isTyped(planned.value.plan);
    } catch (error) {
      if (!(error instanceof SidehandError)) throw error;
      job.result.error = error.toBody();
      throw naming(job, error);
    }
  }
}

/** False if the field is not in the page. */
async function attempt(action: Action, job: Job, work: () => Promise<void>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof SidehandError) || action.visit.signal.aborted) throw error;
    job.fail(error);
    return !isAbsence(error);
  }
}

async function enterAll(action: Action, jobs: Job[]): Promise<void> {
  for (const job of jobs) if (!(await attempt(action, job, () => job.enter()))) return;
}

async function readAll(action: Action, jobs: Job[]): Promise<void> {
  await action.settleValues(jobs.findLast(({ target }) => target)?.target?.world);
  await Promise.all(jobs.map((job) => job.readBack()));
}

/** Whether the page has rendered the field again since its value went in, and may have lost the value. */
async function isRedrawn(action: Action, { field, target, result }: Job): Promise<boolean> {
  if (target?.world.ended.aborted) return true;
  if (!field || !result.error) return false;
  return (await action.page(field.world).follow(field.plan.id).catch(unlessGone)) !== field.plan.id;
}

/** Entering a value again must not repeat its effect, as it would for a one-time code that submits itself. */
function mayEnterAgain(job: Job, sent: Job[]): boolean {
  if (job !== sent.at(-1)) return !job.causedReload;
  return sent.length > 1 && job.field?.plan.kind === 'text' && !job.field.secret;
}

/** Finds a field in the page as it is now, and enters its value again if that has gone. */
async function restore(action: Action, job: Job, mayEnter: boolean): Promise<void> {
  const target = await job.relocate();
  job.field = target && (await job.plan(target));
  // The page has gone on to something else, so there is nothing to read back.
  if (!job.field) job.forgetReading();
  else if (mayEnter && (await readBack(action, job.field))?.match === 'different') await job.enter();
}

/** Some forms post back after a change, as ASP.NET's do, and may return without some of their values. */
async function readAfterLastReload(action: Action, jobs: Job[]): Promise<void> {
  const sent = jobs.filter((job) => job.sent);
  const repeatable = new Set(sent.filter((job) => mayEnterAgain(job, sent)));
  for (let round = 0; ; round++) {
    await readAll(action, jobs);
    const redrawn = await Promise.all(sent.map((job) => isRedrawn(action, job)));
    // A field that one reload took away may come back with the next.
    const reloaded = sent.some(({ target }) => target?.world.ended.aborted);
    const lost = sent.filter((job, index) => redrawn[index] || (reloaded && !job.target));
    if (lost.length === 0) return;
    if (round > MOST_RESTORES) {
      for (const job of lost) job.fail(incomplete('The page kept reloading, so the field could not be read back.'));
      return;
    }
    for (const job of lost) {
      const mayEnter = round < MOST_RESTORES && repeatable.has(job) && !job.causedReload;
      await attempt(action, job, () => restore(action, job, mayEnter).catch(unlessGone));
    }
  }
}

async function repairAll(action: Action, jobs: Job[]): Promise<boolean> {
  let repaired = false;
  for (const { field, result, entered } of jobs) {
    if (!field || !result.error || field !== entered) continue;
    const again = await repairField(action, field).catch(() => action.visit.signal.throwIfAborted());
    if (again) leave(action, field);
    repaired ||= again === true;
  }
  return repaired;
}

async function putBackFailed(action: Action, jobs: Job[]): Promise<void> {
  for (const { result, tried } of jobs.toReversed())
    if (result.error && tried && (await putBack(action, tried))) result.restored = true;
}

/** `targets` are the fields that have been found already, in the order of the requests. */
export async function fill(
  action: Action,
  requests: FieldRequest[],
  targets: (Resolved | undefined)[],
): Promise<Observation> {
  const { visit } = action;
  const jobs = requests.map((request) => new Job(action, request));
  for (const [index, target] of targets.entries()) if (target) jobs[index]?.aimAt(target);
  await checkAll(action, jobs);
  visit.call.report({ fields: jobs.map(({ result }) => result) });
  try {
    await enterAll(action, jobs);
    await readAfterLastReload(action, jobs);
    if (await repairAll(action, jobs)) await readAll(action, jobs);
    await putBackFailed(action, jobs);
    for (const { field, result } of jobs)
      if (field && result.ref && !result.error) noteReadBack(visit, { ref: result.ref, field, value: result.value });
  } catch (error) {
    if (!isInterruption(visit, error) || jobs.some(({ result }) => result.status === 'refused')) throw error;
    for (const { result } of jobs)
      if (result.effect === 'unknown') Object.assign(result, { status: 'ok', effect: 'unverifiable' });
  }
  const wrong = jobs.filter(({ result }) => result.error);
  const [first] = wrong;
  const more = wrong.length > 1 ? ` ${wrong.length - 1} more failed.` : '';
  if (first?.result.error) throw naming(first, SidehandError.from(first.result.error), more);
  if (jobs.some(({ result }) => result.free_text)) return { doubts: ['a field kept text that is none of its options'] };
  return jobs.every(({ result }) => result.effect === 'confirmed')
    ? { evidence: ['value_read_back'] }
    : { doubts: ['a field could not be read back'] };
}
