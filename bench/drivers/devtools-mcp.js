import { CHROMIUM, CHROMIUM_FLAGS, fromBench, refFinder, versionAt } from './common.js';
import { startMcp } from './mcp.js';

const FOLDER = 'node_modules/chrome-devtools-mcp';

export const devtoolsMcp = {
  id: 'devtools',
  name: 'chrome-devtools-mcp',
  version: versionAt(FOLDER),
  findRef: refFinder(/uid=(\w+)/),
  async start(env) {
    const server = await startMcp(
      [
        fromBench(`${FOLDER}/out/Default/gen/src/bin/chrome-devtools-mcp.js`),
        ...['--isolated', '--executable-path', CHROMIUM, ...CHROMIUM_FLAGS.map((flag) => `--chrome-arg=${flag}`)],
        ...['--no-usage-statistics', '--no-performance-crux'],
      ],
      { ...env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
    );
    const call = (tool, args) => server.call(tool, { pageId: 1, ...args });
    const snapshot = () => call('take_snapshot');
    const open = async (url) => [await call('navigate_page', { url }), await snapshot()].join('\n');
    const click = (uid) => call('click', { uid });
    return {
      ...server,
      launch: open,
      open,
      snapshot,
      click,
      type: (uid, value) => call('fill', { uid, value }),
      async submitForm(fields, button) {
        const elements = fields.map(({ ref, value }) => ({ uid: ref, value }));
        return [await call('fill_form', { elements }), await click(button)].join('\n');
      },
    };
  },
};
