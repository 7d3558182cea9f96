import { expect, test } from 'vitest';
import { combine, verdictOf } from '../../src/contract/evidence.js';

test.each([
  [{}, 'suspected_noop'],
  [{ evidence: [], doubts: [] }, 'suspected_noop'],
  [{ doubts: ['a timer is pending'] }, 'unverifiable'],
  [{ targetMissed: true }, 'unverifiable'],
  [{ objections: ['the site refused a request'] }, 'unverifiable'],
  [{ evidence: ['content_changed'] }, 'confirmed'],
  [{ evidence: ['navigated'], doubts: ['a timer is pending'] }, 'confirmed'],
  [{ evidence: ['content_changed'], targetMissed: true }, 'unverifiable'],
  [{ evidence: ['value_read_back'], objections: ['the site refused a request'] }, 'unverifiable'],
  [{ evidence: ['expect_held'], targetMissed: true }, 'confirmed'],
  [{ evidence: ['expect_held'], objections: ['POST /save has no answer yet'] }, 'unverifiable'],
  [{ evidence: ['request_succeeded'] }, 'unverifiable'],
  [{ evidence: ['request_succeeded', 'content_changed'] }, 'confirmed'],
  [{ errors: ['x is not defined'] }, 'unverifiable'],
  [{ evidence: ['content_changed'], errors: ['x is not defined'] }, 'unverifiable'],
  [{ evidence: ['request_succeeded'], errors: ['x is not defined'] }, 'unverifiable'],
  [{ evidence: ['content_changed', 'request_succeeded'], errors: ['x is not defined'] }, 'unverifiable'],
  [{ evidence: ['navigated'], errors: ['x is not defined'] }, 'confirmed'],
] as any[])('%j is %s', (observation, effect) => {
  const { evidence, doubts, ...rest } = verdictOf(observation);
  expect([rest, evidence, doubts !== undefined]).toEqual([
    { effect },
    effect === 'confirmed' ? observation.evidence : undefined,
    effect === 'unverifiable',
  ]);
});

test('what several techniques saw is judged as one, each kind of evidence once', () => {
  const seen = [{ evidence: ['navigated'] }, undefined, { evidence: ['navigated', 'expect_held'] }] as any[];
  expect(verdictOf(combine(...seen))).toEqual({ effect: 'confirmed', evidence: ['navigated', 'expect_held'] });
  expect(verdictOf(combine({ evidence: ['navigated'] }, { objections: ['the site refused a request'] }))).toEqual({
    effect: 'unverifiable',
    doubts: ['the site refused a request'],
  });
});
