// What the packages don't give, from the programs that come with macOS.
import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { ignore } from '../../../contract/debug.js';
import { messageOf, SidehandError, unsupported } from '../../../contract/errors.js';
import { LIMITS } from '../../../contract/limits.js';
import type { InstalledApp, LaunchRequest, Point, Processes } from '../../desktop.js';
import { US_KEYS, type Layout } from './keyboard.js';

export interface Permissions {
  Accessibility: boolean;
  'Screen Recording': boolean;
}

/** A Mac's own answers. The back end is given them, so that the rest of it can run where there is no Mac. */
export interface MacSystem {
  permissions(): Promise<Permissions>;
  cursor(): Promise<Point>;
  layout(): Promise<Layout>;
  /** By window id, the window server's layer. */
  layers(): Promise<Record<number, number>>;
  /** Electron apps show no tree until they are asked in this way. Others ignore it. */
  enableAccessibility(pid: number): Promise<unknown>;
  processes: Processes;
}

const APP_FOLDERS = ['/Applications', '/System/Applications'].flatMap((folder) => [folder, `${folder}/Utilities`]);

/** Neither call prompts. */
const ASK_PERMISSIONS = `
  ObjC.import('ApplicationServices');
  ObjC.bindFunction('AXIsProcessTrusted', ['bool', []]);
  ObjC.bindFunction('CGPreflightScreenCaptureAccess', ['bool', []]);
  JSON.stringify({ Accessibility: $.AXIsProcessTrusted(), 'Screen Recording': $.CGPreflightScreenCaptureAccess() })`;

/** AppKit counts up from the bottom of the main screen. */
const ASK_CURSOR = `
  ObjC.import('AppKit');
  const at = $.NSEvent.mouseLocation, top = $.NSScreen.screens.objectAtIndex(0).frame.size.height;
  JSON.stringify({ x: Math.round(at.x), y: Math.round(top - at.y) })`;

const ASK_LAYERS = `
  ObjC.import('CoreGraphics');
  const windows = ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo(0, 0)));
  JSON.stringify(Object.fromEntries(windows.map((one) => [one.kCGWindowNumber, one.kCGWindowLayer])))`;

/** The events are only made, never sent. */
const ASK_LAYOUT = `
  ObjC.import('AppKit');
  ObjC.import('CoreGraphics');
  const layer = (flags) => Array.from({ length: ${US_KEYS.length} }, (_, code) => {
    const event = $.NSEvent.eventWithCGEvent($.CGEventCreateKeyboardEvent($(), code, true));
    return ObjC.unwrap(event.charactersByApplyingModifiers(flags)) || '';
  });
  const shift = 1 << 17;
  const command = 1 << 20;
  JSON.stringify({ plain: layer(0), shift: layer(shift), command: layer(command), commandShift: layer(command | shift) })`;

const US_LAYOUTS = ['US', 'ABC', 'British', 'Australian', 'Canadian'].map((name) => `com.apple.keylayout.${name}`);

const askForTree = (pid: number): string => `
  ObjC.import('ApplicationServices');
  ObjC.bindFunction('AXUIElementCreateApplication', ['id', ['int']]);
  ObjC.bindFunction('AXUIElementSetAttributeValue', ['int', ['id', 'id', 'id']]);
  const app = $.AXUIElementCreateApplication(${pid});
  $.AXUIElementSetAttributeValue(app, $('AXManualAccessibility'), $.NSNumber.numberWithBool(true))`;

async function run(program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { timeout: LIMITS.callMs })).stdout.trim();
}

/** ps and lsof fail when nothing matches. */
function query(program: string, ...args: string[]): Promise<string> {
  return run(program, ...args).catch(ignore('running a query', ''));
}

async function ask<T>(script: string): Promise<T> {
  return JSON.parse(await run('/usr/bin/osascript', '-l', 'JavaScript', '-e', script)) as T;
}

/** A key is never sent by guess: it could be the one that quits the app. */
async function layout(): Promise<Layout> {
  let cause = 'it has no keys';
  try {
    const found = await ask<Layout>(ASK_LAYOUT);
    if (found.plain.some(Boolean)) return found;
  } catch (error) {
    cause = messageOf(error).trim().split('\n').at(-1) ?? '';
  }
  const name = await query(
    '/usr/bin/defaults',
    'read',
    'com.apple.HIToolbox',
    'AppleCurrentKeyboardLayoutInputSourceID',
  );
  if (US_LAYOUTS.includes(name)) return { plain: [...US_KEYS], shift: [], command: [...US_KEYS], commandShift: [] };
  throw unsupported(`The keyboard layout cannot be read: ${cause}`, 'Use invoke_menu or set_value, or the ABC layout.');
}

async function appsIn(folder: string): Promise<InstalledApp[]> {
  return (await readdir(folder).catch(ignore('listing apps', [])))
    .filter((file) => file.endsWith('.app'))
    .map((file) => ({ name: path.parse(file).name, aliases: [file], location: path.join(folder, file) }));
}

/** -g leaves the app in the background. A running app would drop `args`, so they ask for a new instance. */
export function openArguments({ target, args, urls }: LaunchRequest): string[] {
  if (target.kind === 'aumid') {
    throw unsupported('An aumid names a Windows app.', 'Give name, path or bundle_id.');
  }
  const app = 'app' in target ? target.app.location : 'path' in target ? target.path : undefined;
  return [
    '-g',
    ...(app ? ['-a', app] : []),
    ...(target.kind === 'bundle_id' ? ['-b', target.id] : []),
    ...(args.length > 0 ? ['-n', ...urls, '--args', ...args] : urls),
  ];
}

const processes: Processes = {
  installed: async () => (await Promise.all([...APP_FOLDERS, `${os.homedir()}/Applications`].map(appsIn))).flat(),
  async launch(request) {
    await run('/usr/bin/open', ...openArguments(request)).catch((error: unknown) => {
      throw new SidehandError('target_not_found', messageOf(error), 'Call list_apps for the names.');
    });
    return undefined;
  },
  parentOf: async (pid) => Number(await query('ps', '-o', 'ppid=', '-p', `${pid}`)) || undefined,
  async commandLine(pid) {
    const line = await query('ps', '-ww', '-o', 'args=', '-p', `${pid}`);
    // ps joins the arguments with spaces, which paths have too; a switch is the one sure boundary.
    return line ? line.split(/ (?=--)/) : undefined;
  },
  async listeningPorts(pid) {
    const names = await query('lsof', '-nP', '-a', '-p', `${pid}`, '-iTCP', '-sTCP:LISTEN', '-Fn');
    return [...new Set([...names.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => Number(port)))];
  },
};

export const macSystem: MacSystem = {
  permissions: () => ask(ASK_PERMISSIONS),
  cursor: () => ask(ASK_CURSOR),
  layout,
  layers: () => ask(ASK_LAYERS),
  enableAccessibility: (pid) => ask(askForTree(pid)),
  processes,
};
