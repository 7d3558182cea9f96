import { unescape } from 'node:querystring';
import { invalidArguments } from '../../contract/errors.js';

const DISABLED_FEATURES = [
  'AutofillServerCommunication',
  // It holds a page's timers and messages back until the frame after an input, and an action waits for those.
  'DeferRendererTasksAfterInput',
  'DialMediaRouteProvider',
  'GlobalMediaControls',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'LensOverlay',
  // Chrome on macOS copies itself at each start, and a killed one leaves the copy behind.
  'MacAppCodeSignClone',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  // It drops input for a moment after each navigation.
  'PaintHolding',
  'Prerender2',
  // It makes a new frame host for each document of a site, which slows navigation by a fifth.
  'RenderDocument',
  // Windows fails a connection now and then with ERR_NO_BUFFER_SPACE. https://crbug.com/572515601
  'TcpPortRandomizationWin',
  'Translate',
  // Each starts a renderer at launch, for a part of the browser's own UI.
  'PreloadTopChromeWebUI',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxPopup',
  // Edge would sign a new profile in to the Windows account, and make itself the preferred Edge on macOS.
  'msForceBrowserSignIn',
  'msImplicitSignin',
  'msEdgeUpdateLaunchServicesPreferredVersion',
];

// The one spare renderer belongs to one context. With several contexts, most navigations discard it and start another.
const SPARE_RENDERER = 'SpareRendererForSitePerProcess';

const FLAGS = [
  '--remote-debugging-pipe',
  // The first window is opened over CDP, which can do it without taking the focus.
  '--no-startup-window',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  '--hide-crash-restore-bubble',
  '--disable-background-networking',
  '--disable-component-update',
  // Some components are checked for all the same. Chromium never connects to port 9.
  '--component-updater=url-source=http://127.0.0.1:9/',
  '--disable-edgeupdater',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-extensions',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-field-trial-config',
  '--metrics-recording-only',
  '--password-store=basic',
  '--use-mock-keychain',
  '--disable-dev-shm-usage',
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-ipc-flooding-protection',
  '--disable-hang-monitor',
  '--disable-back-forward-cache',
  '--disable-popup-blocking',
  '--disable-smooth-scrolling',
  '--allow-pre-commit-input',
  '--window-size=1280,900',
];

// Reports a mouse that can hover, so that hover menus open.
const HEADLESS_FLAGS = [
  '--headless',
  '--mute-audio',
  '--screen-info={1920x1080}',
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

const WINDOWS_FLAGS = [
  // Run as administrator or in a compatibility mode, the browser would start itself again, without the pipe.
  '--do-not-de-elevate',
  '--edge-skip-compat-layer-relaunch',
  // It crashes Chrome for Testing. https://github.com/microsoft/playwright/issues/43327
  '--disable-stack-profiler',
];

/** Without it, a browser drops the cookies that have no expiry date, which hold most sign-ins. */
export const KEEP_SESSION_COOKIES = '--restore-last-session';

export interface Proxy {
  server: string;
  credentials?: { username: string; password: string };
}

export function parseProxy(text: string): Proxy {
  const written = text.includes('://') ? text : `http://${text}`;
  if (!URL.canParse(written)) {
    const hint = 'Start Sidehand with another --proxy.';
    throw invalidArguments('The proxy is not [scheme://][user:password@]host:port.', hint);
  }
  const { protocol, host, username, password } = new URL(written);
  // Unlike `decodeURIComponent`, this keeps a % that starts no escape, as in a password that was typed as it is.
  const credentials = { username: unescape(username), password: unescape(password) };
  return { server: `${protocol}//${host}`, ...(username && { credentials }) };
}

/** WebSockets and WebRTC bypass request interception, so every unlisted origin gets a proxy that refuses everything. */
function fenceFlags(origins: readonly string[], address = 'fence.invalid'): string[] {
  const rules = origins.flatMap((origin) => {
    const { protocol, hostname, port } = new URL(origin);
    const rule = `${protocol}//${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
    return [rule, rule.replace('http', 'ws')];
  });
  return [
    `--proxy-server=http://${address}`,
    '--host-resolver-rules=MAP fence.invalid ~NOTFOUND',
    `--proxy-bypass-list=${['<-loopback>', ...rules].join(';')}`,
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  ];
}

export function launchFlags(options: {
  profile: string;
  named?: boolean;
  /** Several sessions will each have a context in it. */
  grouped?: boolean;
  headless: boolean;
  /** The X11 display. */
  display?: string;
  proxy?: Proxy;
  origins?: readonly string[];
  /** The host and port of the proxy that refuses everything. Default: one that does not exist. */
  fence?: string;
}): string[] {
  const { profile, named, grouped, headless, display, proxy, origins, fence } = options;
  return [
    ...FLAGS,
    `--disable-features=${[...DISABLED_FEATURES, ...(grouped ? [SPARE_RENDERER] : [])].join(',')}`,
    `--user-data-dir=${profile}`,
    ...(headless ? HEADLESS_FLAGS : []),
    ...(process.platform === 'win32' ? WINDOWS_FLAGS : []),
    // A Wayland window can be neither kept in the background nor reached by the native tools.
    ...(!headless && process.platform === 'linux' && display ? ['--ozone-platform=x11'] : []),
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(named ? [KEEP_SESSION_COOKIES] : []),
    // The capability policy never allows both a list of origins and a proxy.
    ...(origins ? fenceFlags(origins, fence) : []),
    ...(!origins && proxy ? [`--proxy-server=${proxy.server}`] : []),
  ];
}
