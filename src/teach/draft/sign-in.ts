import { fieldsOf, pageOf, subjectOf, submits, type DraftStep, type EnteredField, type Predicate } from './step.js';

export interface SignIn {
  setup: DraftStep[];
  steps: DraftStep[];
  signedOut?: Predicate;
}

/** A user, a password, and perhaps a company and "remember me". More is a form that sets a password. */
const MOST_FIELDS = 4;

const entered = (step: DraftStep): EnteredField[] => fieldsOf(step).filter(({ untouched }) => !untouched);
const secretsIn = (step: DraftStep): EnteredField[] => entered(step).filter(({ secret }) => secret);

/** The index after the last step of the sign-in, or 0. It may take several pages: a user, a password, a code. */
function endOfSignIn(steps: DraftStep[]): number {
  let end = 0;
  for (const [index, step] of steps.entries()) {
    if (secretsIn(step).length === 0) continue;
    const fields = steps.slice(end, index + 1).flatMap(entered);
    const isCodeAlone = fields.length <= 2 && steps.slice(end, index).filter(submits).length <= 1;
    if (end === 0 ? fields.length > MOST_FIELDS : !isCodeAlone || secretsIn(step).length > 1) break;
    const sends = steps.findIndex(
      (later, at) => at >= index && !later.optional && (submits(later) || Boolean(later.ledTo)),
    );
    end = (sends < 0 ? index : sends) + 1;
  }
  while (end > 0 && steps[end]?.action === 'expect') end++;
  return end < steps.length ? end : 0;
}

/** What the first page of the sign-in shows, and the job's pages do not. */
function signedOutSign(setup: DraftStep[], steps: DraftStep[]): Predicate | undefined {
  const isInJob = (name?: string): boolean =>
    !name || steps.some((step) => [...fieldsOf(step), subjectOf(step)].some((one) => one?.target.name === name));
  const first = setup.find((step) => entered(step).length > 0) as DraftStep;
  const [password] = secretsIn(first);
  if (password && !isInJob(password.target.name)) return { role: 'textbox', name: password.target.name };
  const path = pageOf(first.url).slice(new URL(first.url).origin.length);
  if (path.length > 1 && !steps.some(({ url, ledTo }) => url.includes(path) || ledTo?.includes(path)))
    return { url_contains: path };
  const button = setup.slice(setup.indexOf(first)).find((step) => step.action === 'click' && !step.optional);
  const sign = [button && subjectOf(button), ...entered(first)].find((one) => !isInJob(one?.target.name));
  return sign && { role: sign.role, name: sign.target.name };
}

/** Moves a sign-in out of the steps of each row. */
export function splitSignIn(all: DraftStep[]): SignIn {
  const end = endOfSignIn(all);
  if (end === 0) return { setup: [], steps: all };
  const [setup, steps] = [all.slice(0, end), all.slice(end)];
  const last = setup.at(-1) as DraftStep;
  const secret = setup.flatMap(secretsIn).at(-1)?.target.name;
  if (last.action !== 'expect' && secret) {
    // In the tab where the job goes on, as a window for signing in closes itself.
    const { tab, url } = steps[0] as DraftStep;
    setup.push({ action: 'expect', predicates: [{ role: 'textbox', name: secret, absent: true }], tab, url });
  }
  return { setup, steps, signedOut: signedOutSign(setup, steps) };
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
