// Stages without a browser: in the flow's file, and in the journal.
import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Settling } from '../../src/flow/check/settling.js';
import { matchesEarlierStage } from '../../src/flow/check/shape.js';
import { loadFlow } from '../../src/flow/file/load.js';
import { withOrigin } from '../../src/flow/file/origin.js';
import { stagesOf } from '../../src/flow/file/stages.js';
import { reachedCommit, ROW_STATUSES, type Outcome } from '../../src/flow/journal/journal.js';
import { RunFolder } from '../../src/flow/journal/run-folder.js';
import { RunState } from '../../src/flow/journal/run-state.js';
import { joinStages, mayHaveStored, nextStage } from '../../src/flow/journal/stage-outcomes.js';
import { StageState } from '../../src/flow/journal/stage-state.js';
import { readRows } from '../../src/flow/rows/read.js';
import { flowOf, scratch } from './support.js';

const { folder, write } = scratch();
const saving = (column: string) =>
  `- fill: { A: '{{${column}}}' }\n- { click: Save, commit: true }\n- expect: { text: Saved }\n`;
const BOOKS = 'sites: { books: { url: "http://books.test/new" } }\n';
const TWO = `${saving('name')}- site: books\n${saving('account')}`;
const load = (steps: string, top = BOOKS) => loadFlow(write('flow.yaml', flowOf(steps, 'http://shop.test/new') + top));

describe('the file', () => {
  test.each([
    ['- site: boks\n- site: books', /:4: There is no site "boks". The sites are: main, books/],
    ['- click: A', /:5: No step goes to this site/],
    ['- if: { text: A }\n  then: [site: books]\n- site: books', /:5: site begins a stage/],
    ['- { click: A, commit: true }\n- site: books\n- expect: { text: B }', /:4: A commit needs an expect/],
    ['- site: books\n- click: A\n- click: "{{"', /:6: .*no }} to close/],
  ])('%j is refused', (steps, message) => expect(() => load(steps)).toThrow(message));

  test("a site's setup cannot use a row, and its url may use what was read", () => {
    const top = (keys: string) => `sites: { books: { url: "http://books.test/{{id}}"${keys} } }`;
    const steps = '- read: { from: Id, as: id }\n- site: books';
    expect(load(steps, top('')).columns).toEqual([]);
    expect(() => load(steps, top(', setup: [navigate: "/{{id}}"]'))).toThrow('setup runs before the rows');
  });

  test.each([
    ["{ A: '{{name}}' }", true],
    ["{ A: '{{name}}', State: Booked }", false],
  ])('a check of %s follows the last commit on its site', (compare, isBlind) => {
    const stages = stagesOf(
      load(`${TWO}- site: main\n${saving('entry')}- site: main`, `${BOOKS}check: { compare: ${compare} }`),
    );
    expect(stages.map(({ id, check }) => id + (check ? '!' : ''))).toEqual(['main', 'books', 'main 2!', 'main 3']);
    expect(matchesEarlierStage(stages[2]!, stages[2]!.check!)).toBe(isBlind);
  });

  describe('a row that was cut off, and whose record matches', () => {
    const FILL = "- fill: { Town: '{{town}}', Phone: '{{phone}}' }\n";
    const OPEN = "- click: { name: Edit, within: '{{code}}' }\n";
    const SAVE = '- { click: Save, commit: true }\n- expect: { text: Saved }\n';
    const LIST = 'rows: { table: Code }\n';
    const checkOf = (more = '', url = '/list') =>
      `check: { url: '${url}', find: { Code: '{{code}}' }, compare: { Town: '{{town}}'${more} } }\n`;
    function statusAfter(steps: string, top: string) {
      const stage = stagesOf(load(steps + SAVE, top)).at(-1)!;
      const cutOff: Outcome = { status: 'unknown', entry: { status: 'unknown', at: 0 } };
      const when = { isOver: true, hasWitness: true };
      return new Settling(stage, stage.check!).settled(cutOff, { result: 'matches' }, when).status;
    }

    test.each([
      OPEN + FILL,
      `${OPEN}${FILL}  empty: keep\n`,
      `- navigate: '/edit/{{code}}'\n${FILL}`,
      `- fill: { Search: '{{name}}' }\n- press: Enter\n- click: Edit\n${FILL}`,
      `- type: { into: Go to, text: '{{code}}' }\n- click: { role: option, name: '{{code}}' }\n${FILL}`,
      `${FILL}  within: '{{code}}'\n`,
      `${OPEN}- type: { into: Phone, text: '{{phone}}' }\n`,
      `${OPEN}- fill: { Town: '{{town}}', Phone: none }\n`,
      `- if: { text: '{{code}}' }\n  then: [click: '{{code}}']\n  else: [navigate: /new]\n${FILL}`,
      `- fill: { Code: '{{code}}', Town: '{{town}}' }\n${SAVE}- fill: { Phone: '{{phone}}' }\n`,
    ])('is done after the update %j only if the check compares all that it sets', (steps) => {
      expect(statusAfter(steps, checkOf())).toBe('unknown');
      expect(statusAfter(steps, checkOf(", Phone: '{{phone}}'"))).toBe('done');
    });

    test.each([
      [FILL, checkOf()],
      [`- click: New\n${FILL}`, LIST + checkOf()],
      [`${OPEN}- read: { from: Phone, as: phone }\n- navigate: /new\n${FILL}`, LIST + checkOf()],
      [`- read: { from: { column: Phone, within: '{{code}}' }, as: phone }\n- click: New\n${FILL}`, LIST + checkOf()],
      [`${OPEN}- site: books\n${FILL}`, LIST + BOOKS + checkOf('', 'http://books.test/list')],
      [`- fill: { Code: '{{code}}' }\n- upload: { to: Scan, files: '{{scan}}' }\n${FILL}`, checkOf()],
      [`- type: { into: Owner, text: '{{owner}}' }\n- click: { role: option, name: '{{owner}}' }\n${FILL}`, checkOf()],
    ])('is done after %j, which makes a new record', (steps, top) => {
      expect(statusAfter(steps, top)).toBe('done');
    });

    test('is unknown after it has only attached a file, which no check compares by itself', () => {
      const steps = `${OPEN}- upload: { to: Scan, files: '{{scan}}' }\n`;
      expect(statusAfter(steps, "check: { find: { Code: '{{code}}' } }")).toBe('unknown');
      expect(statusAfter(steps, checkOf(", Scan: '{{scan}}'"))).toBe('done');
    });
  });

  test("the flow's own check belongs to the site that its url is on", () => {
    const flow = load(TWO, `${BOOKS}check: { url: 'http://books.test/list' }`);
    expect(stagesOf(flow).map(({ check }) => check?.url)).toEqual([undefined, 'http://books.test/list']);
  });

  test('--origin moves every site, or none', () => {
    const flow = load(`${TWO}- navigate: http://books.test/list`);
    expect(() => withOrigin(flow, 'http://a.test')).toThrow('leaves out the site "books"');
    const moved = withOrigin(flow, 'http://a.test,books=http://b.test');
    expect([moved.url, moved.sites!.books!.url, moved.steps.at(-1)!.argument]).toEqual([
      'http://a.test/new',
      'http://b.test/new',
      'http://b.test/list',
    ]);
  });
});

describe("a row's stages", () => {
  const IDS = ['a', 'b', 'c'];
  const OUTCOMES: Record<string, Outcome> = {
    ...Object.fromEntries(ROW_STATUSES.map((status) => [status, { status }])),
    looked: { status: 'done', read_only: true },
    'read-left': { status: 'incomplete', input_done: true },
    'read-left-unchecked': { status: 'incomplete', input_done: true, entry: { status: 'incomplete', at: 1 } },
  };
  const joined = (names: string[]) =>
    joinStages(
      names.map((name) => OUTCOMES[name]!),
      IDS,
    );

  test.each([
    ['done done done', 'done', undefined],
    ['failed pending pending', 'failed', 0],
    ['done failed pending', 'incomplete', 1],
    ['done pending pending', 'incomplete', 1],
    ['looked failed pending', 'failed', 0],
    ['done looked failed', 'incomplete', 1],
    ['looked done failed', 'incomplete', 2],
    ['done unknown pending', 'unknown', undefined],
    ['mismatch pending pending', 'mismatch', undefined],
    ['incomplete pending pending', 'incomplete', undefined],
    ['read-left pending pending', 'incomplete', 1],
    ['read-left-unchecked pending pending', 'incomplete', undefined],
    ['read-left done done', 'incomplete', undefined],
  ])('%s is %s, and goes on at %s', (names, status, next) => {
    const outcome = joined(names.split(' '));
    expect([outcome.status, nextStage(outcome, IDS)]).toEqual([status, next]);
  });

  test('none that may have stored is entered again, and the row is done only if all are', () => {
    const stages = fc.array(fc.constantFrom(...Object.keys(OUTCOMES)), { minLength: 3, maxLength: 3 });
    const holds = (names: string[]) => {
      const [outcome, own] = [joined(names), names.map((name) => OUTCOMES[name]!)];
      const next = own[nextStage(outcome, IDS) ?? -1];
      expect(next !== undefined && mayHaveStored(next)).toBe(false);
      expect(outcome.status === 'done').toBe(own.every(({ status }) => status === 'done'));
      if (own.some(mayHaveStored)) expect(reachedCommit(outcome)).toBe(true);
    };
    fc.assert(fc.property(stages, holds), { seed: 1, numRuns: 500 });
  });
});

describe('the journal', () => {
  const keyed = (steps = TWO, top = BOOKS) => load(steps, `${top}key: id`);
  /** Gives the stages these statuses, and returns a way to resume with other cells, options or steps. */
  async function after(statuses: string, first = keyed()) {
    const out = mkdtempSync(path.join(folder, 'out-'));
    const resume = async (row = '1,Ada,4000', options = {}, flow = first, work?: (state: RunState) => void) => {
      const all = {
        resume: true,
        acceptChangedFlow: true,
        rows: write('rows.csv', `id,name,account\n${row}`),
        ...options,
      };
      const [state, held] = [
        new RunState(flow, await readRows(flow, all.rows), all),
        await RunFolder.open(out, flow, all),
      ];
      await state.resume(held);
      work?.(state);
      await state.close().finally(() => held.close());
      const { status, stage } = state.outcomeOf(0);
      return [status, stage, state.stageIds[state.nextStage(0) ?? -1]].map((part) => part ?? '-').join(' ');
    };
    await resume(undefined, {}, first, (state) => {
      for (const [at, status] of statuses.split(' ').entries())
        new StageState(state, at).record(state.job(0), { status } as Outcome);
    });
    return resume;
  }

  test.each([
    ['done failed', '1,Ada,4200', {}, 'incomplete books books'],
    ['done failed', '1,Eve,4000', {}, 'mismatch main -'],
    ['done done', '1,Ada,4200', {}, 'mismatch books -'],
    ['done unknown', undefined, { retry: ['1'] }, 'incomplete books books'],
    ['done unknown', undefined, { markDone: ['1'] }, 'done - -'],
    ['done failed', undefined, { markDone: ['1'] }, 'done - -'],
    ['unknown', undefined, { markDone: ['1'] }, 'incomplete books books'],
    ['unknown', undefined, { retry: ['1'] }, 'pending main main'],
  ])('%s, resumed with %s and %j, is %s', async (statuses, row, options, standing) => {
    expect(await (await after(statuses))(row, options)).toBe(standing);
  });

  test('a row that was entered in other stages than the flow has now is not entered again', async () => {
    const one = keyed(saving('name') + saving('account'), '');
    expect(await (await after('done', one))(undefined, {}, keyed())).toBe('done - -');
    expect(await (await after('unknown', one))(undefined, { markDone: ['1'] }, keyed())).toBe('done - -');
    expect(await (await after('done failed'))(undefined, {}, one)).toBe('incomplete books -');
    const renamed = keyed(
      `${TWO}- site: main\n- click: A`.replace('books', 'ledger'),
      BOOKS.replace('books', 'ledger'),
    );
    const three = keyed(`${TWO}- site: main\n- click: A`);
    expect(await (await after('done done failed', three))(undefined, {}, renamed)).toBe('incomplete main 2 -');
  });
});
