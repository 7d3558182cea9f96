import { execFileSync } from 'node:child_process';

// The page bundle and the CLI are run from dist/.
export default function build() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
