import { expect, test } from 'vitest';
import { nextSteps } from '../../src/flow/results/next-steps.js';
import { Pacing } from '../../src/flow/pacing.js';

const TRIES = {
  done: { status: 'done' },
  rejected: { status: 'failed', error: 'No', rejected: true },
  broken: { status: 'failed', error: 'No such button' },
  malformed: { status: 'failed', error: 'Too many cells' },
  down: { status: 'failed', error: '503', site_down: true },
  lost: { status: 'unknown', error: '503', site_down: true },
};

/** Tries are words such as "down", or "down:120" with a Retry-After. Gives each pause in seconds, "again" and "stop". */
function paced(tries: string, { hasCheck = false, ...options }: any = {}) {
  const pacing = new Pacing(options, hasCheck);
  const seen: (string | number)[] = [];
  let now = 0;
  for (const [name, seconds] of tries.split(' ').map((word) => word.split(':'))) {
    const outcome = { ...TRIES[name], ...(seconds && { retry_after_ms: Number(seconds) * 1000 }) };
    const isRepeated = pacing.afterTry(outcome, now);
    if (!isRepeated) pacing.afterRow(outcome, name === 'malformed');
    if (pacing.stop) return [...seen, 'stop'].join(' ');
    seen.push(pacing.resumeAt > now ? `${(pacing.resumeAt - now) / 1000}${isRepeated ? '+again' : ''}` : '.');
    now = Math.max(now, pacing.resumeAt);
  }
  return seen.join(' ');
}

test.each([
  ['broken broken broken broken broken', {}, '. . . . stop'],
  ['broken broken broken broken done broken', {}, '. . . . . .'],
  ['rejected rejected rejected rejected rejected rejected', {}, '. . . . . .'],
  ['malformed malformed malformed malformed malformed malformed', {}, '. . . . . .'],
  ['broken broken broken broken broken broken', { stopAfter: 6 }, '. . . . . stop'],
  ['rejected done rejected', { stopAfter: 2 }, '. . stop'],
  ['done down down down done down', {}, '. 1+again 2+again 4+again . 1+again'],
  ['done down down down down down down down', {}, '. 1+again 2+again 4+again 8+again 15+again 30+again .'],
  ['done lost lost lost lost lost', {}, '. 1 2 4 8 stop'],
  ['down down down down down', {}, '. . . . stop'],
  ['down:120 down:0 done', {}, '120+again 2+again .'],
  ['down:600 down:600', {}, '600+again stop'],
  ['done lost:20 lost:120', {}, '. 20 stop'],
  ['done lost:120', { hasCheck: true }, '. 120'],
])('%s %j: %s', (tries, options, expected) => {
  expect(paced(tries, options)).toBe(expected);
});

test('workers that meet one outage together share its pause', () => {
  const pacing = new Pacing({}, false);
  pacing.afterTry(TRIES.done as any, 0);
  const repeated = [100, 200, 300].map((now) => pacing.afterTry(TRIES.down as any, now));
  expect([repeated, pacing.resumeAt]).toEqual([[true, true, true], 1100]);
});

test.skipIf(process.platform === 'win32')(
  'the next command is this one, without its one-off options and passwords',
  () => {
    const counts = { done: 1, failed: 1, mismatch: 0, unknown: 1, incomplete: 0, pending: 0 };
    const command = [
      'sidehand',
      'run',
      'my flow.yaml',
      '--retry',
      'x',
      '--mark-done=y',
      '--resume',
      '--proxy',
      'http://me:pw@proxy:8080',
    ];
    const steps = nextSteps({ counts, dryRun: false, hasCheck: false, firstToSettle: "O'Neil $x", command });
    const same = "sidehand run 'my flow.yaml' --proxy 'http://…proxy:8080' --resume";
    expect(steps.map((step) => step.command)).toEqual([same, `${same} --mark-done 'O'\\''Neil $x'`]);
  },
);
