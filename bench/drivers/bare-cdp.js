// The floor: the fewest CDP commands that do a job, in this process. It checks nothing, and waits only for loads.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { PipeTransport } from '../../dist/browser/protocol/transport.js';
import { launchFlags } from '../../dist/browser/launch/flags.js';
import { seedProfile } from '../../dist/browser/launch/profile.js';
import { CHROMIUM } from './common.js';

const ALL = `document.querySelectorAll('button,input')`;
const CONTROLS = `JSON.stringify([...${ALL}].map((control, index) => {
  const { x, y, width, height } = control.getBoundingClientRect();
  return { name: (control.labels[0] ?? control).textContent.trim(), index, x: x + width / 2, y: y + height / 2 };
}))`;

export const bareCdp = {
  id: 'cdp',
  name: 'Bare CDP',
  isFloor: true,
  findRef: (snapshot, _role, name) => JSON.parse(snapshot).find((control) => control.name === name),
  async start(env, { flags = [], headless = false } = {}) {
    const profile = mkdtempSync(path.join(env.HOME, 'profile-'));
    await seedProfile(profile);
    const child = spawn(CHROMIUM, [...launchFlags({ profile, headless }), ...flags], {
      env,
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
      detached: true,
    });
    const cdp = new PipeTransport(child.stdio[3], child.stdio[4]);
    const { targetId } = await cdp.send('Target.createTarget', { url: 'about:blank', newWindow: true });
    const { sessionId } = await cdp.send('Target.attachToTarget', { targetId, flatten: true });
    const send = (method, params = {}) => cdp.send(method, params, sessionId);
    const evaluate = async (expression) =>
      (await send('Runtime.evaluate', { expression, awaitPromise: true })).result.value;
    const mouse = (type, { x, y }) => send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
    await send('Page.enable');

    const navigate = (url) => Promise.all([once(cdp, 'Page.loadEventFired'), send('Page.navigate', { url })]);
    const open = (url) => navigate(url).then(() => evaluate(CONTROLS));
    const click = (point) => Promise.all([mouse('mousePressed', point), mouse('mouseReleased', point)]);
    async function type({ index }, text) {
      await evaluate(`${ALL}[${index}].select()`);
      await send('Input.insertText', { text });
    }
    return {
      browserPid: child.pid,
      navigate,
      evaluate,
      /** Runs a script that leads to another page, and waits for that. */
      leave: (script) => Promise.all([once(cdp, 'Page.loadEventFired'), evaluate(script)]),
      launch: open,
      open,
      click,
      type,
      async submitForm(fields, button) {
        for (const { ref, value } of fields) await type(ref, value);
        await Promise.all([once(cdp, 'Page.loadEventFired'), click(button)]);
        return evaluate('document.body.innerText');
      },
      async close() {
        process.kill(-child.pid, 'SIGKILL');
        await once(child, 'exit');
      },
    };
  },
};
