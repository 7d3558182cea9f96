// Predicates about a page: tested once, or awaited.
import { hasCode, invalidArguments, SidehandError } from '../../contract/errors.js';
import { descriptionIn, namesElement } from '../../contract/names.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import { findWhole, linesOf, mayHold } from '../../contract/whole-text.js';
import { checkDescription } from '../locate/locator.js';
import { targetOf } from '../tab/bindings.js';
import { DocumentGone } from '../errors.js';
import type { ElementTest } from '../page/types.js';
import { readContent, sweepTime, type Content } from '../observe/content.js';
import { withDiscovery } from '../locate/discover.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { timeLeft } from '../tab/loading.js';
import { RECHECK_MS, SWEEP_AFTER_MS } from '../timing.js';

export interface Predicate extends Omit<ElementTest, 'id'> {
  url_contains?: string;
  title_contains?: string;
  ref?: string;
  /** One of these must hold. */
  any?: Predicate[];
  absent?: boolean;
}

export interface Verdict {
  status: 'satisfied' | 'unsatisfied' | 'unknown' | 'not_evaluated';
  held_before?: boolean;
  observed?: string;
}

/** `holds` is undefined where a part of the page that could decide it was not read. */
interface Finding {
  holds: boolean | undefined;
  observed?: string;
}

type PageText = () => Promise<Content>;

const withAlternatives = (predicates: Predicate[]): Predicate[] =>
  predicates.flatMap((one) => [one, ...(one.any ?? [])]);

export const refsIn = (predicates: Predicate[] = []): string[] =>
  withAlternatives(predicates).flatMap(({ ref }) => ref ?? []);

/** Refuses a predicate that says nothing. An empty `text` or a lone empty `value` is filler. */
export function meantPredicates(predicates: Predicate[] = [], argument = 'expect'): Predicate[] {
  return predicates.map(({ text, text_is, value, any, ...rest }, index) => {
    const where = `${argument}[${index}]`;
    checkDescription(rest, where);
    const hasElement = rest.ref !== undefined || namesElement(rest);
    const isFiller = value === '' && (!hasElement || text === '');
    const predicate = {
      ...rest,
      text: text?.trim() ? text : undefined,
      text_is: text_is?.trim() ? text_is : undefined,
      value: isFiller ? undefined : value,
      any: any && meantPredicates(any, `${where}.any`),
    };
    if (rest.ref !== undefined && (rest.within ?? rest.column ?? rest.nth) !== undefined)
      throw invalidArguments(`${where} has a ref, so it takes no within, column or nth.`);
    if (hasElement) return predicate;
    if ((predicate.value ?? predicate.state ?? predicate.nth) !== undefined)
      throw invalidArguments(`${where} has a value, a state or nth, but no ref, role or name.`);
    if (
      (predicate.text ?? predicate.text_is ?? rest.within ?? rest.url_contains ?? rest.title_contains ?? any) ===
      undefined
    )
      throw invalidArguments(
        `${where} is empty.`,
        'Give text, text_is, url_contains, title_contains, role, name or ref.',
      );
    return predicate;
  });
}

export class Expectation {
  /** Resolved up front, because a navigation takes the refs away. */
  private readonly targets: Map<string, Target>;
  private before: Verdict[] = [];
  /** The time for reading virtual lists and editors whole, in a round that does so. */
  private sweepMs = 0;

  constructor(
    private readonly visit: Visit,
    private readonly predicates: Predicate[],
  ) {
    this.targets = new Map(refsIn(predicates).map((ref) => [ref, targetOf(visit.tab, ref)]));
  }

  get notEvaluated(): Verdict[] | undefined {
    return this.predicates.length > 0 ? this.predicates.map(() => ({ status: 'not_evaluated' })) : undefined;
  }

  async noteBefore(): Promise<void> {
    this.before = await this.test();
  }

  /** Waits until all hold, or the time is nearly up. Reports the verdicts, and throws unless all are satisfied. */
  async await(): Promise<Verdict[]> {
    const { visit } = this;
    const { main } = visit.tab.frames;
    let verdicts: Verdict[] = this.predicates.map(() => ({
      status: 'unknown',
      observed: 'the next page has not come',
    }));
    // Scrolling through a list disturbs the page, so what is awaited first gets a moment to come by itself.
    let sweepAt =
      performance.now() + (withAlternatives(this.predicates).some(({ absent }) => absent) ? 0 : SWEEP_AFTER_MS);
    do {
      if (!(await visit.until(() => main.progress !== 'fetching', timeLeft(visit)))) break;
      const startedAt = performance.now();
      verdicts = await this.test();
      if (
        startedAt >= sweepAt &&
        verdicts.every(({ status }) => status !== 'unsatisfied') &&
        verdicts.some(({ status }) => status === 'unknown')
      ) {
        this.sweepMs = sweepTime(visit);
        verdicts = await this.test();
        this.sweepMs = 0;
        sweepAt = performance.now() + Math.max(SWEEP_AFTER_MS, (performance.now() - startedAt) * 2);
      }
      const testedMs = Math.min(performance.now() - startedAt, SWEEP_AFTER_MS);
      visit.call.report({ expect: verdicts });
      if (verdicts.every(({ status }) => status === 'satisfied')) return verdicts;
      // On a large page, testing must leave the page time to work.
      const { documents } = main;
      await visit.until(() => main.documents > documents, timeLeft(visit, testedMs));
      await visit.inMain((world) => visit.page(world).nextMutation(timeLeft(visit, RECHECK_MS)));
    } while (timeLeft(visit) > 0);
    visit.call.report({ expect: verdicts });
    const index = verdicts.findIndex(({ status }) => status !== 'satisfied');
    const { status, observed } = verdicts[index] ?? {};
    throw new SidehandError(
      'expectation_failed',
      `expect[${index}] is ${status} after ${visit.deadline.timeoutMs} ms${observed ? `: ${observed}` : ''}.`,
      'Look at the page before repeating any action. browser_verify waits again.',
    );
  }

  private async test(): Promise<Verdict[]> {
    let text: Promise<Content> | undefined;
    const { visit } = this;
    const pageText: PageText = () =>
      (text ??= visit.inMain((world) => readContent(visit, world, 'text', undefined, this.sweepMs)));
    return Promise.all(
      this.predicates.map(async (predicate, index): Promise<Verdict> => {
        const { holds, observed } = await this.find(predicate, pageText);
        const absent = predicate.absent === true;
        if (holds === undefined)
          return { status: 'unknown', observed: observed ?? 'part of the page could not be read' };
        if (holds === absent) return { status: 'unsatisfied', observed: absent ? 'it is there' : observed };
        // The look before the action did not scroll through lists, so this may have held then too.
        const before = this.before[index]?.status;
        return {
          status: 'satisfied',
          held_before: before === 'satisfied' || (before === 'unknown' && this.sweepMs > 0) || undefined,
        };
      }),
    );
  }

  /** Leaves the predicate's own `absent` to the caller. */
  private async find(predicate: Predicate, pageText: PageText): Promise<Finding> {
    const own = await this.findOwn(predicate, pageText);
    if (!predicate.any || own.holds === false) return own;
    const findings = await Promise.all(
      predicate.any.map(async (one): Promise<Finding> => {
        const { holds, observed } = await this.find(one, pageText);
        return { holds: holds === undefined ? undefined : holds !== (one.absent === true), observed };
      }),
    );
    if (findings.some(({ holds }) => holds)) return own;
    return findings.find(({ holds }) => holds === undefined) ?? { holds: false, observed: 'none of them holds' };
  }

  private async findOwn(predicate: Predicate, pageText: PageText): Promise<Finding> {
    const { visit } = this;
    const { url_contains, title_contains, ref, text, text_is, value, state } = predicate;
    if (url_contains !== undefined && !visit.tab.url.includes(url_contains))
      return { holds: false, observed: `the URL is ${quote(cut(visit.tab.url, 200))}` };
    if (title_contains !== undefined) {
      const title = await visit.inMain((world) => visit.page(world).title());
      if (!foldSpace(title).includes(foldSpace(title_contains)))
        return { holds: false, observed: `the title is ${quote(cut(title, 200))}` };
    }
    const test = { ...descriptionIn(predicate), text, text_is, value, state };
    const target = this.targets.get(ref ?? '');
    if (target) return this.testTarget(target, test);
    if (namesElement(test) || test.within !== undefined) return visit.inMain((world) => this.search(world, test));
    if ((text ?? text_is) === undefined) return { holds: true };
    const { content, complete } = await pageText();
    const holds =
      (text === undefined || (await this.shows(content, text))) &&
      (text_is === undefined || (await this.showsWhole(content, text_is)));
    if (holds) return { holds };
    const near = text_is === undefined ? undefined : linesOf(content).find((line) => mayHold(line, text_is));
    const observed = near && `the line is ${quote(cut(foldSpace(near), 200))}`;
    return complete ? { holds, observed } : { holds: undefined };
  }

  private async shows(content: string, text: string): Promise<boolean> {
    const { visit } = this;
    const [shown, wanted] = [foldSpace(content), foldSpace(text)];
    if (shown.includes(wanted)) return true;
    return (
      shown.toLowerCase().includes(wanted.toLowerCase()) && visit.inMain((world) => visit.page(world).drawsText(wanted))
    );
  }

  private async showsWhole(content: string, pattern: string): Promise<boolean> {
    if (findWhole(linesOf(content), pattern) !== undefined) return true;
    if (!mayHold(content, pattern)) return false;
    return (await this.visit.inMain((world) => this.search(world, { text_is: pattern }))).holds === true;
  }

  private async testTarget({ world, id }: Target, test: ElementTest): Promise<Finding> {
    try {
      return await this.visit.page(world).testElement({ ...test, id }, this.sweepMs);
    } catch (error) {
      if (!hasCode(error, 'browser_ref_stale')) throw error;
      return {
        holds: test.state === 'hidden',
        observed: error instanceof DocumentGone ? 'its page has gone' : 'its place now shows something else',
      };
    }
  }

  private async search(world: World, test: ElementTest): Promise<Finding> {
    const { visit } = this;
    // A frame that takes too long to respond would be treated as frozen.
    const sweepMs = world.frame.parent ? Math.min(this.sweepMs, SWEEP_AFTER_MS) : this.sweepMs;
    const own = await visit.wait(withDiscovery(world, () => visit.page(world).testElement(test, sweepMs)));
    if (own.holds) return own;
    const inner = await Promise.all(
      own.frames.map(async ({ id, within }): Promise<Finding> => {
        // If the <iframe> is inside the wanted section, so is everything in its document.
        const rest = within === undefined ? test : { ...test, within: undefined, column: undefined };
        const frame = await visit.frameIn(world, id);
        return (
          (frame && (await visit.inFrame(frame, (framed) => this.search(framed, rest)))) ?? {
            holds: frame ? undefined : false,
          }
        );
      }),
    );
    return (
      inner.find(({ holds }) => holds) ??
      [own, ...inner].find(({ holds }) => holds === undefined) ??
      [own, ...inner].find(({ observed }) => observed) ?? { holds: false, observed: 'there is no such element' }
    );
  }
}
