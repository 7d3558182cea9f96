import { ignore } from '../../../contract/debug.js';
import { messageOf, SidehandError, type ErrorBody } from '../../../contract/errors.js';

export type Methods = Record<string, (...args: never[]) => unknown>;

export interface Request {
  id: number;
  method: string;
  args: unknown[];
}

export interface Reply {
  id: number;
  value?: unknown;
  error?: ErrorBody;
}

function bodyOf(error: unknown): ErrorBody {
  if (error instanceof SidehandError) return error.toBody();
  return { code: 'internal_error', message: messageOf(error), hint: 'Run `sidehand doctor`.' };
}

/** The other end of a Child: answers calls until the parent closes or dies, then runs `tidy` and goes. */
export function serve<Api extends Methods>(methods: Api, tidy?: () => Promise<unknown>): void {
  const answer = async ({ id, method, args }: Request): Promise<Reply> => {
    try {
      return { id, value: await methods[method]?.(...(args as never[])) };
    } catch (error) {
      return { id, error: bodyOf(error) };
    }
  };
  // A reply may find the parent gone, which must not stop the tidying.
  process.on('error', ignore('replying to the parent'));
  process.on('message', (request: Request) => void answer(request).then((reply) => process.send?.(reply)));
  // An ordinary exit would wait for threads that are stuck in a frozen app.
  process.on('disconnect', () => void Promise.resolve(tidy?.()).finally(() => process.kill(process.pid, 'SIGKILL')));
}
