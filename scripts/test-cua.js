// Runs the same scripts through Cua Driver and through Sidehand. Cua Driver is installed in bench/, and nowhere else.
import { ensureDependencies, ensurePackages, fail, say, setUp } from './setup.js';
import { runVitest } from './vitest.js';

const DEBIAN_PACKAGES = [
  ...['xvfb', 'openbox', 'dbus', 'dbus-x11', 'at-spi2-core'],
  ...['gnome-calculator', 'mousepad', 'xdotool', 'xclip', 'wmctrl', 'x11-utils'],
];

if (process.platform !== 'linux') fail('The comparison runs on Xvfb, on Linux.');
await setUp();
const missing = ensurePackages(DEBIAN_PACKAGES);
if (missing.length > 0) say(`the tests need these Debian packages, or their equivalents: ${missing.join(' ')}`);
ensureDependencies('bench');
runVitest(['--config', 'test/cua/vitest.config.ts', ...process.argv.slice(2)]);
