// What Sidehand costs around its tools: a command's start, and the runtime's memory.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CHROMIUM } from '../drivers/common.js';
import { sidehand, SIDEHAND_CLI, startSidehand } from '../drivers/sidehand.js';
import { megabytes } from '../processes.js';

export async function cli(bench) {
  const env = { ...(await bench.desktopOf(sidehand)), SIDEHAND_BROWSER: CHROMIUM };
  const node = async (...args) => (await promisify(execFile)(process.execPath, args, { env })).stdout;
  const call = (tool, args) => node(SIDEHAND_CLI, 'call', tool, JSON.stringify(args));
  try {
    await call('browser_prepare', { url: bench.site.url('/form') });
    await bench.interleave([sidehand], 15, async (_, round) => {
      const answer = await bench.time('cli', sidehand, round, () => call('get_browser_state', {}));
      if (!answer.includes('Postcode')) throw new Error(`No form in: ${answer}`);
      await bench.time('cli-node', sidehand, round, () => node('-e', ''));
    });
  } finally {
    await node(SIDEHAND_CLI, 'stop');
  }
}

export async function memory(bench) {
  const { call, pid, close } = await startSidehand(await bench.desktopOf(sidehand));
  try {
    for (let count = 1; count <= 10; count++) {
      const args = { session: `session${count}`, url: bench.site.url('/form') };
      sidehand.findRef(await call('browser_prepare', args), 'button', 'Submit');
      if (count === 1 || count === 10) bench.record(`memory-${count}`, sidehand, megabytes(pid));
    }
  } finally {
    await close();
  }
}
