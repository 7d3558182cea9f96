// A new user's first jobs in Gitea. Each is judged by what Gitea's own API then says.
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startAgent } from './agent.js';
import { startGitea } from './gitea.js';

const REPOSITORY = '/repos/tester/stock';
const BODY = 'Counted today:\n\n| Part | Left |\n|---|---|\n| Bolt M6 | 4 |\n| Écrou 六角 | 12 |';
const README = '# Stock\n\n  - one (a\n  - "two\n\nend';
const ATTACHMENT = Buffer.from(`part,batch\nBolt M6,${randomBytes(20_000).toString('hex')}\n`);
const WHOLE = { include_snapshot: true };

const folder = mkdtempSync(path.join(os.tmpdir(), 'sidehand-real-app-'));
let gitea: Awaited<ReturnType<typeof startGitea>>;
let agent: Awaited<ReturnType<typeof startAgent>>;

const open = (route: string, args = {}) =>
  agent.call('browser_navigate', { url: gitea.url + route, ...WHOLE, ...args });

beforeAll(async () => {
  gitea = await startGitea(process.env.SIDEHAND_GITEA!);
  const secrets = path.join(folder, '.secrets');
  writeFileSync(secrets, `PASSWORD=${gitea.account.password}\nPASSWORD_ORIGINS=${gitea.url}\n`, { mode: 0o600 });
  agent = await startAgent(['--secrets', secrets], folder);
});

afterAll(async () => {
  if (agent) console.log(`${agent.spent.calls} calls, answered in ${agent.spent.characters} characters`);
  await agent?.close();
  await gitea?.stop();
  rmSync(folder, { recursive: true, force: true });
});

test('signs in with a password that it is never shown', async () => {
  await agent.call('browser_prepare', { url: gitea.url });
  await agent.click('link "Sign In"');
  await agent.fill({ 'textbox "Username': gitea.account.username, 'textbox "Password"': { secret: 'PASSWORD' } });
  expect(await agent.click('button "Sign In"', WHOLE)).toContain('page "tester - Dashboard');
});

test('creates a repository, from a menu and with searchable pickers', async () => {
  await agent.click('menu "Create…"');
  await agent.click('menuitem "New Repository"', WHOLE);
  await agent.fill({
    'textbox "Repository Name': 'stock',
    'checkbox "Make repository private"': 'true',
    'textbox "Description"': 'Parts on the shelves',
    'combobox "Issue Labels"': 'Default',
    'combobox ".gitignore"': { values: ['Node', 'Python'] },
    'combobox "License"': 'MIT',
  });
  await agent.click('button "Create Repository"', WHOLE);
  expect(await gitea.api(REPOSITORY)).toMatchObject({ private: true, description: 'Parts on the shelves' });
  expect(await fileInRepository('.gitignore')).toMatch(/---> Node[^]*---> Python/);
  expect(await fileInRepository('LICENSE')).toMatch(/^MIT License/);
});

test('opens an issue with a label and an attachment', async () => {
  writeFileSync(path.join(folder, 'count.csv'), ATTACHMENT);
  await open('/tester/stock/issues/new');
  const form = await agent.fill({ 'textbox "Title"': 'Bolts are low', 'textbox "Leave a comment"': BODY });
  const upload = { ref: agent.ref('button "Drop files'), files: ['count.csv'], expect: [{ text: 'Copy link' }] };
  await agent.call('browser_set_input_files', upload);
  await agent.call('browser_click', { ref: /(\S+) value="Labels"/.exec(form)![1] });
  await agent.click('link "help wanted');
  await agent.call('browser_click', { ref: agent.ref('textbox "Title"', form) });
  await agent.call('browser_click', {
    ref: agent.ref('button "Create Issue"', form),
    expect: [{ url_contains: '/issues/1' }],
  });
  const issue = await gitea.api(`${REPOSITORY}/issues/1`);
  expect(issue.body.replaceAll('\r', '')).toBe(BODY);
  expect(issue).toMatchObject({
    title: 'Bolts are low',
    labels: [{ name: 'help wanted' }],
    assets: [{ name: 'count.csv', size: ATTACHMENT.length }],
  });
});

test('downloads the attachment again', async () => {
  const destination_root = path.join(folder, 'saved');
  mkdirSync(destination_root);
  await agent.call('browser_download', { ref: await agent.find('link "count.csv"'), destination_root });
  expect(readFileSync(path.join(destination_root, 'count.csv')).equals(ATTACHMENT)).toBe(true);
});

test('copies the table, and pastes it into a comment', async () => {
  await agent.call('clipboard_write', { ref: await agent.find('table') });
  await agent.call('browser_press', { ref: await agent.find('textbox "Leave a comment"'), key: 'Mod+V' });
  await agent.call('browser_click', { ref: await agent.find('button "Comment"') });
  const [{ body }] = await vi.waitUntil(async () => {
    const comments = await gitea.api(`${REPOSITORY}/issues/1/comments`);
    return comments.length > 0 && comments;
  }, 30_000);
  // Gitea turns pasted cells into a Markdown table.
  expect(body.replaceAll('\r', '')).toContain('Part | Left\n-- | --\nBolt M6 | 4\nÉcrou 六角 | 12');
});

test('rewrites a file in the code editor', async () => {
  await open('/tester/stock/_edit/main/README.md', { expect: [{ role: 'textbox', name: 'Editor content' }] });
  await agent.fill({ 'textbox "Editor content"': README });
  await agent.click('button "Commit Changes"', { expect: [{ url_contains: '/src/branch/main' }] });
  expect(await fileInRepository('README.md')).toBe(README);
});

test('changes settings', async () => {
  const page = await open('/tester/stock/settings');
  await agent.fill({ 'checkbox "Enable Repository Wiki"': 'false', 'checkbox "Create squash commit"': 'false' });
  const rest = page.slice(page.indexOf('"Advanced Settings"'), page.indexOf('"Signing Verification Settings"'));
  await agent.call('browser_click', {
    ref: agent.ref('button "Update Settings"', rest),
    expect: [{ text: 'have been updated' }],
  });
  expect(await gitea.api(REPOSITORY)).toMatchObject({ has_wiki: false, allow_squash_merge: false, has_issues: true });
});

async function fileInRepository(name: string) {
  return Buffer.from((await gitea.api(`${REPOSITORY}/contents/${name}`)).content, 'base64').toString();
}
