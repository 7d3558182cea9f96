import { CHROMIUM, fromBench, refFinder, versionAt } from './common.js';
import { startMcp } from './mcp.js';

const FOLDER = 'node_modules/@playwright/mcp';

export const playwrightMcp = {
  id: 'playwright',
  name: 'Playwright MCP',
  version: versionAt(FOLDER),
  findRef: refFinder(/\[ref=(\w+)\]/),
  async start(env) {
    // An action's own snapshot goes to a file and the code that it echoes is not needed, so both are off.
    const lean = ['--snapshot-mode', 'none', '--codegen', 'none'];
    const browser = ['--isolated', '--executable-path', CHROMIUM, ...(process.getuid() === 0 ? ['--no-sandbox'] : [])];
    const server = await startMcp([fromBench(`${FOLDER}/cli.js`), ...browser, ...lean], env);
    const { call } = server;
    const snapshot = () => call('browser_snapshot');
    const open = async (url) => [await call('browser_navigate', { url }), await snapshot()].join('\n');
    const click = (target) => call('browser_click', { target });
    return {
      ...server,
      launch: open,
      open,
      snapshot,
      click,
      type: (target, text) => call('browser_type', { target, text }),
      async submitForm(given, button) {
        const fields = given.map(({ ref, label, value }) => ({ target: ref, name: label, type: 'textbox', value }));
        return [await call('browser_fill_form', { fields }), await click(button)].join('\n');
      },
    };
  },
};
