import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ignore } from '../contract/debug.js';
import { escapeHtml } from '../contract/text.js';
import { appFolder, hasDisplay } from '../session/settings.js';

/**
 * Shows a link in the person's own browser, if they are at a terminal with a display. It goes by way of a private file,
 * because other users can read a program's arguments.
 */
export async function openLink(url: string, isAsked = false): Promise<void> {
  if (!(isAsked || process.stderr.isTTY) || !hasDisplay()) return;
  const file = path.join(appFolder(), 'open.html');
  mkdirSync(appFolder(), { recursive: true, mode: 0o700 });
  rmSync(file, { force: true });
  writeFileSync(file, `<!doctype html><meta http-equiv="refresh" content="0;url=${escapeHtml(url)}">`, { mode: 0o600 });
  const { default: open } = await import('open');
  // A failure is harmless, as the link has been printed too.
  await open(file).catch(ignore('opening the link'));
}
