// Moves sign-ins out of a row's steps, and keeps what was typed in them out of the flow.
import { SIGN_IN_NAME } from '../../session/secrets.js';
import {
  entriesOf,
  fieldsOf,
  originOf,
  pageOf,
  subjectOf,
  submits,
  type DraftStep,
  type EnteredField,
  type Predicate,
} from './step.js';

export interface SignIn {
  setup: DraftStep[];
  steps: DraftStep[];
  signedOut?: Predicate;
}

/** A range of steps. `end` is exclusive. */
interface Span {
  start: number;
  end: number;
}

/** A sign-in has a user, a password, and perhaps a company and "remember me". A larger form sets a password. */
const MOST_FIELDS = 4;

const isName = ({ secret }: EnteredField): boolean => secret?.endsWith(SIGN_IN_NAME) ?? false;
const secretsIn = (step: DraftStep): EnteredField[] =>
  entriesOf(step).filter((field) => field.secret && !isName(field));
const frameOriginOf = ({ frameUrl, url }: DraftStep): string => originOf(frameUrl ?? url);

/** The index at which the run of fills that ends at `index` starts. */
function startOfForm(steps: DraftStep[], index: number): number {
  return steps.findLastIndex((step, at) => at < index && fieldsOf(step).length === 0) + 1;
}

/** Each sign-in, which may take several pages: a user, a password, a code. `cells` are the row's values. */
function signInsIn(steps: DraftStep[], cells: string[]): Span[] {
  const spans: Span[] = [];
  const fieldsIn = (start: number, end: number): EnteredField[] => entriesOf(steps.slice(start, end));
  const countOf = (fields: EnteredField[]): number => new Set(fields.map(({ target }) => target.name)).size;
  const isRows = ({ values: [value] }: EnteredField): boolean => Boolean(value && cells.includes(value));
  for (const [index, step] of steps.entries()) {
    const previous = spans.at(-1);
    if (secretsIn(step).length === 0 || index < (previous?.end ?? 0)) continue;
    const sends = steps.findIndex(
      (later, at) => at >= index && !later.optional && (submits(later) || Boolean(later.ledTo)),
    );
    let end = (sends < 0 ? index : sends) + 1;
    while (steps[end]?.action === 'expect') end++;
    let start = startOfForm(steps, index);
    const own = fieldsIn(start, end);
    const since = steps.slice(previous?.end ?? 0, start);
    const isFirst = !previous && countOf(fieldsIn(0, end)) <= MOST_FIELDS && !entriesOf(since).some(isRows);
    const userPage = steps[start - 1] && own.length === 1 ? fieldsIn(startOfForm(steps, start - 1), start) : [];
    // A one-time code or a second try continues the previous sign-in.
    const goesOn =
      previous &&
      entriesOf(since).length === 0 &&
      frameOriginOf(step) === frameOriginOf(steps[previous.end - 1] as DraftStep);
    const setsPassword =
      countOf(own.filter((field) => field.secret && !isName(field))) > 1 || countOf(own) > MOST_FIELDS;
    if (end >= steps.length || (!isFirst && (setsPassword || own.some(isRows)))) continue;
    if (goesOn && since.filter(submits).length <= 1 && countOf(own) <= 2) previous.end = end;
    else if (isFirst) spans.push({ start: 0, end });
    else if (steps.slice(end).some((later) => later.wrote || (!later.optional && later.action !== 'expect'))) {
      if (userPage.length === 1 && !userPage.some(isRows)) start = startOfForm(steps, start - 1);
      spans.push({ start, end });
    }
  }
  return spans;
}

/** A predicate that holds on the sign-in's first page and not on the job's pages. */
function signedOutSign(setup: DraftStep[], steps: DraftStep[]): Predicate | undefined {
  const isInJob = (name?: string): boolean =>
    !name || steps.some((step) => [...fieldsOf(step), subjectOf(step)].some((one) => one?.target.name === name));
  const first = setup.find((step) => entriesOf(step).length > 0) as DraftStep;
  const [password] = secretsIn(first);
  if (password && !isInJob(password.target.name)) return { role: 'textbox', name: password.target.name };
  const path = pageOf(first.url).slice(new URL(first.url).origin.length);
  if (path.length > 1 && !steps.some(({ url, ledTo }) => url.includes(path) || ledTo?.includes(path)))
    return { url_contains: path };
  const button = setup.slice(setup.indexOf(first)).find((step) => step.action === 'click' && !step.optional);
  const sign = [button && subjectOf(button), ...entriesOf(first)].find((one) => !isInJob(one?.target.name));
  return sign && { role: sign.role, name: sign.target.name };
}

/** The steps of a sign-in, and then a wait for its form to go. */
function completed(all: DraftStep[], { start, end }: Span): DraftStep[] {
  const steps = all.slice(start, end);
  const name = steps.flatMap(secretsIn).at(-1)?.target.name;
  if (steps.at(-1)?.action === 'expect' || !name) return steps;
  // Wait in the tab where the job goes on, since a sign-in popup closes itself.
  const { tab, url } = all[end] as DraftStep;
  return [...steps, { action: 'expect', predicates: [{ role: 'textbox', name, absent: true }], tab, url }];
}

/** Makes a sign-in at the start the setup. A later one goes under an `if`, to run only when its form shows. */
export function splitSignIn(all: DraftStep[], cells: string[] = []): SignIn {
  const spans = signInsIn(all, cells);
  const first = spans[0]?.start === 0 ? spans.shift() : undefined;
  const steps = [...all];
  for (const span of spans.toReversed()) {
    const [field] = entriesOf(all.slice(span.start));
    const block = { if: { role: 'textbox', name: field?.target.name } };
    const guarded = completed(all, span).map((step) => ({
      ...step,
      ...(step.wrote && { wrote: undefined, commit: false }),
      block,
    }));
    steps.splice(span.start, span.end - span.start, ...guarded);
  }
  if (!first) return { setup: [], steps };
  const [setup, job] = [completed(all, first), steps.slice(first.end)];
  return { setup, steps: job, signedOut: signedOutSign(setup, job) };
}

/** PASSWORD for a field called "Password:". */
export function secretNameFor(label = ''): string {
  const name = label
    .normalize('NFKD')
    .replace(/\(.*\)|\p{M}/gu, '')
    .toUpperCase()
    .match(/[A-Z0-9]+/g)
    ?.slice(-4)
    .join('_');
  return name && /^[A-Z]/.test(name) ? name : 'PASSWORD';
}

export interface Credentials {
  /** What was typed for each secret, by its origin and its name. */
  typed: Record<string, string>;
  /** The secrets that the person has already. */
  known: string[];
  cells: string[];
}

/** Makes the user name a secret, and gives each site's secrets distinct names. `values` has what was typed for each. */
export function withOwnSecrets(
  given: DraftStep[],
  { typed, known, cells }: Credentials,
): { steps: DraftStep[]; values: Map<string, string> } {
  const steps = structuredClone(given);
  const spans = signInsIn(steps, cells);
  const names = new Map<string, string>();
  const values = new Map<string, string>();
  const nameFor = (base: string, origin: string, signIn: number): string => {
    const [site = ''] = /^(?:www\.)?([a-z][a-z\d]*)/.exec(URL.parse(origin)?.hostname ?? '')?.slice(1) ?? [];
    const others = Array.from({ length: names.size + known.length + 1 }, (_, count) => `SITE_${count + 2}_${base}`);
    const choices = [base, ...(site ? [`${site.toUpperCase()}_${base}`] : []), ...others];
    const key = `${signIn} ${origin} ${base}`;
    const name = names.get(key) ?? choices.find((one) => ![...names.values(), ...known].includes(one)) ?? base;
    names.set(key, name);
    return name;
  };
  for (const [index, step] of steps.entries()) {
    const origin = frameOriginOf(step);
    const signIn = spans.findIndex(({ start, end }) => start <= index && index < end);
    if (step.httpSignIn) {
      const { origin: site, username, secret } = step.httpSignIn;
      const userSecret = nameFor(`HTTP_${SIGN_IN_NAME}`, site, -1);
      step.httpSignIn = { origin: site, userSecret, secret: nameFor(secret, site, -1) };
      if (username) values.set(userSecret, username);
    }
    for (const field of secretsIn(step)) {
      const value = typed[`${origin} ${field.secret}`];
      if (known.includes(field.secret ?? '') && value === undefined) continue;
      field.secret = nameFor(field.secret ?? '', origin, signIn);
      if (value !== undefined) values.set(field.secret, value);
      const before = signIn < 0 ? [] : steps.slice(spans[signIn]?.start, index + 1);
      const fields = entriesOf(before).filter((one) => one.kind === 'text' && !(one.secret && !isName(one)));
      const user = fields.at(-1);
      const page = before.findLast((one) => user && entriesOf(one).includes(user));
      if (!user || !page || user.secret) continue;
      const secret = nameFor(SIGN_IN_NAME, frameOriginOf(page), signIn);
      values.set(secret, user.values[0] ?? '');
      // A corrected user name was entered more than once.
      for (const one of fields.filter(({ target }) => target.name === user.target.name))
        Object.assign(one, { secret, values: [], spellings: [] });
    }
  }
  return { steps, values };
}
