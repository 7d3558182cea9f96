// The environment of the browser's process, and the reason when it fails to start.
import os from 'node:os';
import path from 'node:path';
import { SidehandError } from '../../contract/errors.js';
import { cut, foldSpace } from '../../contract/text.js';
import { ManagedBrowserError } from './policies.js';

export const LOG_CHARS = 16_000;
const REASON_CHARS = 400;
/** Chromium's socket path is TMPDIR plus 46 bytes, and a Unix socket's path may have at most 103. */
const LONGEST_TMPDIR = 57;
/** These expose the browser's own UI to accessibility clients, and let GTK's file chooser take keys in the background. */
const NATIVE_TOOLS_ENV = { ACCESSIBILITY_ENABLED: '1', GDK_CORE_DEVICE_EVENTS: '1' };

export function browserEnvironment(base: NodeJS.ProcessEnv, scratch: string, headless: boolean): NodeJS.ProcessEnv {
  return {
    ...base,
    ...(!headless && NATIVE_TOOLS_ENV),
    // The crash handler writes to the home folder whatever the profile is, and the browser exits if that fails.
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
  // Without a session bus, Chromium logs D-Bus errors at every start.
  const lines = log.split('\n').filter((line) => !/:ERROR:dbus\//.test(line));
  const [sign = /FATAL/, cause, hint] = KNOWN_CAUSES.find(([known]) => known.test(log)) ?? [];
  // A stack trace follows the line that matters.
  const reason = lines.find((line) => sign.test(line)) ?? lines.join('\n').slice(-REASON_CHARS);
  const said = cut(foldSpace(reason), REASON_CHARS);
  return new SidehandError(
    'browser_requires_setup',
    `${executable} exited as it started: ${cause ? `${cause}. It said: ` : ''}${said || 'it gave no reason'}`,
    hint ?? 'Run `sidehand doctor`, or set SIDEHAND_BROWSER to another browser.',
  );
}
