// Waits until a page has all that it asked for, and has stopped changing.
import { SidehandError } from '../../contract/errors.js';
import { awaitIdle, describeWork, type IdleQuery } from '../tab/activity.js';
import type { Visit } from '../tab/visit.js';

export async function awaitSettled(visit: Visit, query?: IdleQuery): Promise<void> {
  const work = await awaitIdle(visit, query);
  if (work.length === 0) return;
  const message = `The page did not settle within ${visit.deadline.timeoutMs} ms: it is still waiting for ${describeWork(work)}.`;
  throw new SidehandError('operation_timeout', message, 'Look at the page, or allow more time.', { under_way: work });
}
