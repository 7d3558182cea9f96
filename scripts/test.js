// `npm test` sets the clone up, installs what the tests drive, and runs vitest with the arguments that it was given.
import { ensurePackages, say, setUp } from './setup.js';
import { runVitest } from './vitest.js';

const DEBIAN_PACKAGES = [
  // Pages, languages and scripts
  ...['python3.11-doc', 'chromium-l10n', 'fonts-noto-cjk', 'fonts-noto-color-emoji'],
  // Read the PDFs that are saved, and write some to read
  ...['poppler-utils', 'python3-reportlab'],
  // A real back office
  ...['python3-django', 'python3-django-otp', 'openssl'],
  // The video of a recording
  'ffmpeg',
  // A desktop
  ...['xvfb', 'openbox', 'dbus', 'dbus-x11', 'at-spi2-core'],
  ...['i3-wm', 'xfwm4', 'fluxbox'],
  ...['xdg-utils', 'xdg-desktop-portal', 'xdg-desktop-portal-gtk'],
  // Applications to drive, and programs that see what became of them
  ...['gnome-calculator', 'mousepad', 'homebank', 'procps', 'lsof', 'xdotool', 'xclip', 'wmctrl', 'x11-utils'],
  // A window of the tests' own
  ...['python3-gi', 'gir1.2-gtk-3.0'],
];

await setUp();
const missing = process.platform === 'linux' ? ensurePackages(DEBIAN_PACKAGES) : [];
if (missing.length > 0) say(`some tests need these Debian packages, or their equivalents: ${missing.join(' ')}`);
runVitest(process.argv.slice(2));
