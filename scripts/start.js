// `npm start` sets the clone up and runs the demo; `npm start -- ARGS` runs the CLI instead.
import { build, ensureBrowser, ensureDependencies, say, setUp } from './setup.js';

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
