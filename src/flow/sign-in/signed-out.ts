// Tells a sign-in page: by the flow's own `signed_out`, or without that by its looks.
import { SidehandError } from '../../contract/errors.js';
import { hasWord } from '../../language/words.js';
import type { Predicate } from '../../library/predicates.js';
import type { Tab } from '../../library/tab.js';
import { glance } from '../steps/conditions.js';
import type { Flow } from '../file/flow.js';

/** A user name, a password and a code. A form with more is about something else. */
const MOST_FIELDS = 3;
/** A page with more than this only has a sign-in box in a corner. */
const MOST_CONTROLS = 12;

/** A page that is still being drawn may lack the sign that it is signed in. */
const DRAWING_MS = 1_000;

const namesSignIn = (text: string): boolean => hasWord('signIn', text.replace(/[^\p{L}\p{M}]+/gu, ' '));

export class SignedOut extends SidehandError {
  constructor() {
    super('expectation_failed', 'The page is the sign-in page.', '');
  }
}

/** Waits up to `ms` for a sign of being signed in, so a page that has one costs no wait. */
export async function isSignedOut(tab: Tab, signedOut: Predicate[], ms = DRAWING_MS): Promise<boolean> {
  for (const predicate of signedOut) {
    if (await glance(tab, [{ ...predicate, absent: !predicate.absent }], ms)) return false;
  }
  return (await glance(tab, signedOut)) === true;
}

/** The address of the tab's page, if that looks like a sign-in that the flow's steps are not meant for. */
export async function signInPageIn(tab: Tab, flow: Flow, needsPassword = false): Promise<string | undefined> {
  const { page, refs = [] } = await tab.tools.call('get_browser_state', {});
  if (!page || !URL.canParse(page.url)) return undefined;
  const { origin, pathname, hash } = new URL(page.url);
  const fields = refs.filter(({ role }) => role === 'textbox');
  const passwords = fields.filter(({ states }) => states.input_type === 'password');
  const steps = JSON.stringify(flow.steps).toLowerCase();
  const isExpected = passwords.some(({ name }) =>
    steps.includes(JSON.stringify(name.toLowerCase().replace(/\W+$/, ''))),
  );
  const isNamed = namesSignIn(`${origin}${pathname}${hash} ${page.title}`);
  const asksForPassword = passwords.length === 1 && (isNamed || refs.length <= MOST_CONTROLS);
  // Some sites ask for the user name on a page of its own.
  const asksForName = passwords.length === 0 && isNamed && !namesSignIn(flow.url) && refs.length <= 2 * MOST_CONTROLS;
  const looksSo = asksForPassword || (asksForName && !needsPassword);
  return looksSo && fields.length <= MOST_FIELDS && !isExpected ? origin + pathname : undefined;
}

/** The message of an HTTP sign-in that is waiting for an answer. */
export async function openChallengeIn(tab: Tab): Promise<string | undefined> {
  const { kind, message } = await tab.tools.call('browser_dialog', { action: 'inspect' });
  return kind === 'sign_in' ? message : undefined;
}
