import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { useDesktop } from '../support/desktop-bench.js';

describe.runIf(process.platform === 'linux')('on Xvfb', () => {
  const bench = useDesktop();

  test('native actions are recorded with pictures, and replayed by role and label', async () => {
    const dir = path.join(bench.desktop.home, 'recording');
    const calculator = await bench.launch({ name: 'calculator' });
    await bench.element(calculator, 'button', '4');
    const { elements } = await bench.ok('get_window_state', calculator);
    await bench.ok('start_recording', { output_dir: dir });
    for (const label of ['4', '2']) {
      await bench.ok('click', { element_token: elements.find((one) => one.label === label).element_token });
    }
    await bench.ok('stop_recording');
    expect(readdirSync(path.join(dir, 'turn-00002'))).toEqual(['action.json', 'after.png', 'before.png']);

    await bench.ok('replay_trajectory', { dir });
    const after = await bench.ok('get_window_state', calculator);
    expect(after.elements).toContainEqual(expect.objectContaining({ role: 'textbox', value: '4242' }));
  });
});
