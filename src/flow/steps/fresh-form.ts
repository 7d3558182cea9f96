// A commit such as "Save and add another" leads to the form that the next row would load.
import { namesIn } from '../check/shape.js';
import type { Tab } from '../../library/tab.js';
import type { Step } from '../file/flow.js';
import { SETS_FIELDS } from '../file/tree.js';

/** After this long the session may have expired, which a load shows before anything is sent. */
const FRESH_MS = 5_000;

/** The page still has the last row's message, so no step may judge or read it, and that message must be a known text. */
function ignoresMessages(steps: Step[]): boolean {
  const commit = steps.findIndex((step) => step.commit);
  const [expect, ...after] = steps.slice(commit + 1);
  return (
    commit > 0 &&
    steps.slice(0, commit).every(({ action }) => SETS_FIELDS.includes(action) || action === 'upload') &&
    expect?.action === 'expect' &&
    expect.argument.every(({ text, text_is, ...rest }) => (text ?? text_is) && Object.keys(rest).length === 0) &&
    namesIn(expect.argument).length === 0 &&
    after.every(({ action }) => action === 'read' || action === 'expect')
  );
}

/** The page's fields and buttons, with what they hold. Undefined if some were left out. */
async function controlsIn(tab: Tab): Promise<string | undefined> {
  const { refs = [], snapshot } = await tab.tools.call('get_browser_state', {});
  const controls = refs.filter(({ value, role, states }) => value !== undefined || role !== 'link' || states.checked);
  const shown = controls.map(({ role, name, value, states }) => [role, name, value, states.checked]);
  return snapshot?.complete ? JSON.stringify(shown) : undefined;
}

export class FreshForm {
  private landing: { steps: Step[]; navigation: Tab['tools']['navigation']; at: number } | undefined;
  /** For each list of steps, whether its commit has led to the same form as a load gives. */
  private readonly isAsLoaded = new Map<Step[], boolean>();

  /** For a row that is done, and whose commit the site has sent on to the page that the tab shows. */
  noteLanding(tab: Tab, steps: Step[]): void {
    if (ignoresMessages(steps)) this.landing = { steps, navigation: tab.tools.navigation, at: performance.now() };
  }

  /** Loads the url unless the tab shows it already. The first time that it does, the two are compared. */
  async show(
    url: string,
    steps: Step[],
    tab: Tab | undefined,
    load: () => Promise<Tab>,
  ): Promise<{ tab: Tab; isReused: boolean }> {
    const { landing } = this;
    this.landing = undefined;
    const isThere =
      landing?.steps === steps &&
      landing.navigation?.url === url &&
      landing.navigation === tab?.tools.navigation &&
      performance.now() - landing.at < FRESH_MS;
    if (!isThere || this.isAsLoaded.get(steps) === false) return { tab: await load(), isReused: false };
    if (this.isAsLoaded.has(steps)) return { tab, isReused: true };
    const landed = await controlsIn(tab);
    const loaded = await load();
    this.isAsLoaded.set(steps, landed !== undefined && landed === (await controlsIn(loaded)));
    return { tab: loaded, isReused: false };
  }
}
