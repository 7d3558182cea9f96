// `npm start` sets the clone up and runs the demo; `npm start -- ARGS` runs the CLI instead.
import { build, ensureBrowser, ensureDependencies, fail, say, setUp } from './setup.js';

// PowerShell can drop the bare --, and npm then keeps the flags for itself: a dry run would be a real one.
// A flag with a value leaves that behind, which the CLI refuses. https://github.com/npm/cli/issues/4903
const SWITCHES = ['dry-run', 'check-only', 'report-only', 'confirm', 'resume', 'headless', 'serve', 'self-test'];
const taken = SWITCHES.find((name) => process.env[`npm_config_${name.replaceAll('-', '_')}`]);
if (taken) fail(`npm kept --${taken} for itself. Write npm start -- ARGS, or in PowerShell npm start '--' ARGS.`);

if (process.argv.length > 2) {
  ensureDependencies();
  build();
  // Many commands need no browser, and those that do can be given one by a flag.
  const problem = await ensureBrowser();
  if (problem) say(problem);
} else {
  await setUp();
  process.argv.push('demo');
}

// npm runs scripts in the package's folder, but paths in the arguments are meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../dist/cli/main.js');
