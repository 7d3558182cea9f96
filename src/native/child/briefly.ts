import { Deadline } from '../../contract/deadline.js';
import { LIMITS } from '../../contract/limits.js';

/** For the parts of a Desktop that are given no deadline, and still must not wait for ever. */
export async function briefly<T>(work: (deadline: Deadline) => Promise<T>, ms: number = LIMITS.callMs): Promise<T> {
  const deadline = new Deadline(ms);
  try {
    return await work(deadline);
  } finally {
    deadline.dispose();
  }
}
