// `npm run test:lts`: `npm test` on a Node that is still supported, whichever one runs this.
import { spawnSync } from 'node:child_process';
import { condaProgram } from './conda.js';
import { ROOT, say } from './setup.js';

const node = condaProgram('node', 'nodejs=24', 'SIDEHAND_TEST_NODE');
say(`testing on Node ${spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout?.trim()}`);
process.exitCode =
  spawnSync(node, ['scripts/test.js', ...process.argv.slice(2)], { cwd: ROOT, stdio: 'inherit' }).status ?? 1;
