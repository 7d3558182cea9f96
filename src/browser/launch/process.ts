// What the browser's process is given, and why it did not start.
import os from 'node:os';
import path from 'node:path';
import { SidehandError } from '../../contract/errors.js';
import { cut, foldSpace } from '../../contract/text.js';
import { ManagedBrowserError } from './policies.js';

export const LOG_CHARS = 16_000;
const REASON_CHARS = 400;
/** Chromium's socket lies 46 bytes below TMPDIR, and a socket's path has at most 103. */
const LONGEST_TMPDIR = 57;
/** With these the chrome can be read, once that is first asked for, and GTK's chooser takes keys in the background. */
const NATIVE_TOOLS_ENV = { ACCESSIBILITY_ENABLED: '1', GDK_CORE_DEVICE_EVENTS: '1' };

export function browserEnvironment(base: NodeJS.ProcessEnv, scratch: string, headless: boolean): NodeJS.ProcessEnv {
  return {
    ...base,
    ...(!headless && NATIVE_TOOLS_ENV),
    // Its crash handler writes in the home folder whatever the profile, and where it cannot, the browser exits.
    BREAKPAD_DUMP_LOCATION: path.join(scratch, 'crashes'),
    ...(process.platform === 'linux' && Buffer.byteLength(os.tmpdir()) > LONGEST_TMPDIR && { TMPDIR: '/tmp' }),
  };
}

const KNOWN_CAUSES: [sign: RegExp, cause: string, hint: string][] = [
  [
    /No usable sandbox|SUID sandbox helper|Failed to move to new namespace/,
    'the system does not let it make its sandbox, as AppArmor does not on Ubuntu 23.10 and later',
    'Install Chrome or Edge from its .deb, which brings an AppArmor profile, or give this browser one that allows userns.',
  ],
  [
    /Missing X server|cannot open display/i,
    'it cannot open the display',
    'Check DISPLAY and XAUTHORITY, or give headless:true.',
  ],
  [
    /error while loading shared libraries/,
    'a library is missing',
    "Install a browser with the system's package manager.",
  ],
];

export function startFailure(executable: string, log: string): SidehandError {
  const [forbidden] = /(DevTools remote debugging|Headless mode) is disallowed by the system admin/.exec(log) ?? [];
  if (forbidden) return new ManagedBrowserError(executable, `it said "${forbidden}"`);
  // Where there is no session bus, it complains of that at every start.
  const lines = log.split('\n').filter((line) => !/:ERROR:dbus\//.test(line));
  const [sign = /FATAL/, cause, hint] = KNOWN_CAUSES.find(([known]) => known.test(log)) ?? [];
  // A stack trace follows the line that matters.
  const said = cut(
    foldSpace(lines.find((line) => sign.test(line)) ?? lines.join('\n').slice(-REASON_CHARS)),
    REASON_CHARS,
  );
  return new SidehandError(
    'browser_requires_setup',
    `${executable} exited as it started: ${cause ? `${cause}. It said: ` : ''}${said || 'it gave no reason'}`,
    hint ?? 'Run `sidehand doctor`, or set SIDEHAND_BROWSER to another browser.',
  );
}
