import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rowVerdict, type CommitEvidence, type RowEvidence, type Write } from '../../src/flow/commit/verdict.js';

const ok = (more: Partial<Write> = {}): Write => ({
  request: 'POST /save',
  outcome: 'accepted',
  httpStatus: 200,
  ...more,
});
const no = (httpStatus?: number, more: Partial<Write> = {}) =>
  ok({ outcome: 'refused', httpStatus, nothingStored: String(httpStatus).startsWith('4'), ...more });
const open = ok({ outcome: 'unanswered', httpStatus: undefined });
const save = { digest: 'save', carriesValues: true };
const validate = { request: 'POST /validate', digest: 'validate', carriesValues: true };
const list = { request: 'POST /list', digest: 'list' };
const confirmed = (...writes: Write[]): CommitEvidence => ({ sign: 'confirmed', writes });
const rejected = (...writes: Write[]): CommitEvidence => ({ sign: 'rejected', writes });
const silent = (...writes: Write[]): CommitEvidence => ({ writes });

describe('one commit', () => {
  test.each<[string, CommitEvidence, string]>([
    ['confirmed and accepted', confirmed(ok()), 'done'],
    ['confirmed by an app that sends nothing', confirmed(), 'done'],
    ['accepted, with no sign', silent(ok()), 'unknown'],
    ['nothing seen', silent(), 'unknown'],
    ['confirmed, but 500', confirmed(no(500)), 'unknown'],
    ['confirmed, but 403', confirmed(no(403)), 'unknown'],
    ['confirmed, but refused in the body', confirmed(no(200)), 'unknown'],
    ['confirmed, but the connection broke', confirmed(no()), 'unknown'],
    ['confirmed, but unanswered', confirmed(open), 'unknown'],
    ['confirmed, but 422', confirmed(no(422)), 'failed'],
    ['never connected', silent(no(undefined, { nothingStored: true })), 'failed'],
    ['422 from the page that it was sent on to', silent(no(422, { nothingStored: false })), 'unknown'],
    ['400', silent(no(400)), 'failed'],
    ['409', silent(no(409)), 'failed'],
    ['429', silent(no(429)), 'failed'],
    ['422 after a write that succeeded', silent(ok(), no(422)), 'unknown'],
    ['422 beside an unanswered write', silent(open, no(422)), 'unknown'],
    ["the browser's validation", { writes: [], invalid: true }, 'failed'],
    ["the browser's validation after a write", { writes: [ok()], invalid: true }, 'unknown'],
    ['an emptied form that is invalid again', { ...confirmed(ok()), invalid: true }, 'done'],
    ['rejected on a page with status 200', rejected(ok()), 'failed'],
    ['rejected in the body', rejected(no(200)), 'failed'],
    ['rejected, after a 504', rejected(no(504)), 'unknown'],
    ['rejected, but unanswered', rejected(open), 'unknown'],
    ['rejected as a copy of its own first write', rejected(ok(save), ok(save)), 'unknown'],
    ['sent twice', confirmed(ok(save), ok(save)), 'unknown'],
    ['sent twice, and then a read', confirmed(ok(save), ok(save), ok(list)), 'unknown'],
    ['sent twice, with none of the row in it', confirmed(ok(list), ok(list)), 'unknown'],
    ['a PUT sent twice', confirmed(ok({ ...save, request: 'PUT /1' }), ok({ ...save, request: 'PUT /1' })), 'done'],
    ['validated twice, saved once', confirmed(ok(validate), ok(validate), ok(save)), 'done'],
    ['saved once, read twice', confirmed(ok(save), ok(list), ok(list)), 'done'],
    ['sent again after a 401', confirmed(no(401, save), ok(), ok(save)), 'done'],
    ['sent again after a 429', confirmed(no(429, save), ok(save)), 'done'],
    ['sent again after a 504', confirmed(no(504, save), ok(save)), 'unknown'],
    ['confirmed, with a doubt', { ...confirmed(ok()), doubt: 'Unsaved.' }, 'unknown'],
  ])('%s', (_, commit, status) => expect(rowVerdict({ commits: [commit] }).status).toBe(status));
});

describe('a row', () => {
  const cutOff = { commits: [silent(no(504))], error: 'Timed out.' };
  const saved = { commits: [confirmed(ok())] };
  test.each<[string, RowEvidence, object]>([
    ['that only read', { commits: [] }, { status: 'done' }],
    ['that stopped before its commit', { commits: [], error: 'No Save.' }, { status: 'failed', error: 'No Save.' }],
    ['that stopped after it', { ...saved, error: 'No PDF.' }, { status: 'incomplete', error: 'No PDF.' }],
    ['whose second commit is rejected', { commits: [confirmed(ok()), rejected()] }, { status: 'incomplete' }],
    ['whose first commit is in doubt', { commits: [confirmed(no(500)), confirmed(ok())] }, { status: 'unknown' }],
    [
      "refused in the server's words",
      { commits: [{ ...confirmed(no(422, { message: 'Taken' })), words: '"Saved"' }] },
      { rejected: true, error: 'The site rejected it: "Taken"' },
    ],
    [
      'told to slow down',
      { commits: [silent(no(429, { retryAfterMs: 5 }))] },
      { status: 'failed', rejected: undefined, site_down: true, retry_after_ms: 5 },
    ],
    ['in doubt, and found', { ...cutOff, check: { result: 'matches' } }, { status: 'done' }],
    ['found, with steps left', { ...cutOff, unfinished: true, check: { result: 'matches' } }, { status: 'incomplete' }],
    ['in doubt, and different', { ...cutOff, check: { result: 'differs' } }, { status: 'mismatch' }],
    ['in doubt, and not seen', { ...cutOff, check: { result: 'missing' } }, { status: 'unknown' }],
    ['in doubt, and absent', { ...cutOff, check: { result: 'missing', provesAbsence: true } }, { status: 'failed' }],
    ['confirmed, and absent', { ...saved, check: { result: 'missing', provesAbsence: true } }, { status: 'mismatch' }],
    ['confirmed, and there twice', { ...saved, check: { result: 'duplicate' } }, { status: 'mismatch' }],
    ['confirmed, and unreadable', { ...saved, check: { result: 'unreadable' } }, { status: 'unknown' }],
    ['rejected, and absent', { commits: [rejected()], check: { result: 'missing' } }, { status: 'failed' }],
  ])('%s', (_, evidence, verdict) => expect(rowVerdict(evidence)).toMatchObject(verdict));
});

test('no evidence makes a row done without proof, or repeatable when its write may be stored', () => {
  const write = fc.oneof(
    fc.constantFrom(ok(), open),
    fc.constantFrom(undefined, 200, 400, 403, 422, 500).map((status) => no(status)),
  );
  const sign = fc.constantFrom(undefined, 'confirmed' as const, 'rejected' as const);
  const commit = fc.record({ sign, writes: fc.array(write, { maxLength: 3 }), invalid: fc.boolean() });
  const holds = (commits: CommitEvidence[]) => {
    const { status } = rowVerdict({ commits });
    for (const { sign, writes } of commits) {
      if (status === 'done')
        expect([sign, writes.every((one) => one.outcome === 'accepted')]).toEqual(['confirmed', true]);
      if (status !== 'failed') continue;
      const harmless = sign === 'rejected' ? [200, 400, 403, 422] : [400, 422];
      for (const { httpStatus } of writes) expect(harmless).toContain(httpStatus);
    }
  };
  fc.assert(fc.property(fc.array(commit, { maxLength: 2 }), holds), { seed: 1, numRuns: 2_000 });
});
