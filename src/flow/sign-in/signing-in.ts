// Runs a flow's setup in one tab, and checks that it has signed in.
import { ignore } from '../../contract/debug.js';
import type { SignInAnswer } from '../../library/tab-caller.js';
import type { Predicate } from '../../library/predicates.js';
import type { Tab } from '../../library/tab.js';
import type { Flow } from '../file/flow.js';
import type { Outcome } from '../journal/journal.js';
import { pageWords } from '../steps/page-words.js';
import { RunStop, type SignIn } from './sign-ins.js';
import { isSignedOut, openChallengeIn, signInPageIn } from './signed-out.js';
import { allSteps, hasAction } from '../file/tree.js';

/** How long a page gets to leave its sign-in form after the setup's last step. */
const LEAVING_MS = 3_000;
const RESUME = 'Then use --resume.';

export interface Setup {
  flow: Flow;
  tab: Tab;
  /** The browser has a named profile, which may be signed in already. */
  hasProfile: boolean;
  isShared: boolean;
  run(): Promise<Outcome>;
  /** Opens the page on which rows start. Missing where that depends on a row, and there is none yet. */
  openStart?: () => Promise<void>;
}

/** The flow's answer to an HTTP sign-in, which its url may ask for before any step. */
export function credentialsOf({ setup, steps }: Flow): SignInAnswer | undefined {
  const answers = allSteps([...setup, ...steps]).map(({ dialog }) => dialog);
  return answers.find((answer) => typeof answer === 'object' && 'username' in answer);
}

/** After a row has gone wrong: why the others would too, if it is a sign-in that the flow cannot do. */
export async function missingSignIn(tab: Tab, flow: Flow): Promise<RunStop | undefined> {
  const challenge = await openChallengeIn(tab);
  if (challenge) {
    const hint = credentialsOf(flow)
      ? 'Check the user name and the password.'
      : 'Give a step "dialog: { username, password }".';
    return new RunStop(`The run stopped at an HTTP sign-in: ${challenge}.`, `${hint} ${RESUME}`);
  }
  const page = flow.signedOut ? undefined : await signInPageIn(tab, flow);
  if (!page) return undefined;
  const hint =
    flow.setup.length > 0
      ? 'If the session expired, add signed_out to the flow, so that it signs in again.'
      : 'Sign in with the flow\'s setup, or with "sidehand login" and --profile, or in your own browser with --own-browser.';
  return new RunStop(`The run stopped on a sign-in page, ${page}.`, `${hint} ${RESUME}`);
}

function failedSignIn(sign: string, words: string): RunStop {
  return new RunStop(
    `The sign-in failed: ${sign} after the setup.${words && ` The page says: ${words}`}`,
    `It was not tried again, so as not to lock the account. Check the secrets. ${RESUME}`,
  );
}

export async function signIn(setup: Setup): Promise<SignIn> {
  const { flow, tab } = setup;
  const signedOut = flow.signedOut as Predicate[] | undefined;
  const startsSignedOut = async (): Promise<boolean> => {
    // A site may send its sign-in page with an error status.
    const failure = await setup.openStart?.().then(
      () => undefined,
      (error: Error) => error,
    );
    if (signedOut && (await isSignedOut(tab, signedOut))) return true;
    if (failure) throw failure;
    return false;
  };

  if (flow.setup.length === 0) {
    // Tried here, one worker at a time: a password for an HTTP sign-in, or a profile whose storage is to be shared.
    const isWorthOpening = signedOut ?? credentialsOf(flow) ?? setup.isShared;
    if (!isWorthOpening || !(await startsSignedOut())) return { read: {} };
    throw new RunStop(
      'The browser is not signed in, and the flow has no setup to sign in with.',
      `Sign in with "sidehand login", and give --profile. With --own-browser, sign in there. ${RESUME}`,
    );
  }
  const mayBeSkipped = setup.hasProfile && setup.openStart && !hasAction(flow.setup, 'read');
  if (signedOut && mayBeSkipped && !(await startsSignedOut())) return { read: {} };

  const { error, read = {} } = await setup.run();
  if (error) throw new RunStop(`The setup failed. ${error}`, RESUME);
  if (!signedOut) {
    // With no expect at its end, a setup also "succeeds" with a wrong password.
    const asksForPassword = (): Promise<unknown> =>
      signInPageIn(tab, flow, true).catch(ignore('looking for a sign-in form'));
    if (flow.setup.at(-1)?.action === 'expect' || !setup.openStart || !(await asksForPassword())) return { read };
    const words = await pageWords(tab, []);
    await setup.openStart();
    if (!(await asksForPassword())) return { read };
    throw failedSignIn('the site still asks for a password', words);
  }
  const stayed = await isSignedOut(tab, signedOut, LEAVING_MS);
  const words = stayed ? await pageWords(tab, []) : '';
  if (!(setup.openStart ? await startsSignedOut() : stayed)) return { read };
  throw failedSignIn('signed_out still holds', words);
}
