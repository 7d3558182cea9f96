import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find.js';
import { lastingNodePath, windowsArgument } from '../../src/cli/invocation.js';
import { TOOLS } from '../../src/runtime/registry.js';
import { User } from '../support/cli.js';
import { CLI } from '../support/mcp.js';

const user = new User();
afterAll(() => user.dispose());

describe('call', () => {
  test('starts the daemon, and prints text for people', async () => {
    expect(await user.run(['call', 'start_session', '{"session":"a"}'])).toEqual({
      code: 0,
      out: 'ok\nsession "a"\n',
      err: '',
    });
  });

  test.each([
    ['UTF-8', Buffer.from('{"session":"Zoë"}')],
    ['UTF-8 with a byte order mark', Buffer.from('\uFEFF{"session":"Zoë"}\r\n')],
    ['UTF-16', Buffer.from('\uFEFF{"session":"Zoë"}\r\n', 'utf16le')],
  ])('reads %s on stdin', async (_, input) => {
    expect((await user.json(['call', 'start_session'], { input })).session).toBe('Zoë');
  });

  test('does not hang on a stdin that stays open, nor destroy anything for want of arguments', async () => {
    const [listing, ending] = await Promise.all(
      ['list_sessions', 'end_session'].map((tool) => user.run(['call', tool], { input: null })),
    );
    expect([listing.code, ending.code]).toEqual([0, 2]);
  });

  test.each([
    [['call', 'get_session', '{"session":"never"}'], 1, 'session_ended'],
    [['call', 'start_session', '{session:a}'], 2, 'PowerShell'],
    [['call', 'start_session', '{"label":"a"}'], 2, 'Unknown argument label'],
    [['call', 'start_sesion'], 2, 'tool_unsupported'],
    [['start_sesion'], 2, 'Did you mean start_session?'],
    [['start_session', '--label', 'a'], 2, "unknown option '--label'"],
    [['profile', 'import', 'a', 'absent.json'], 2, 'absent.json: no such file or directory.'],
    [['serve', '--port', 'http'], 2, 'A port is'],
    [['mcp', '--permission-mode', 'unrestricted'], 2, '--dangerously-bypass-approvals'],
  ])('%j exits with %i', async (args, code, cause) => {
    const run = await user.run(args);
    expect([run.code, run.out + run.err]).toEqual([code, expect.stringContaining(cause)]);
    expect(run.err).not.toMatch(/^\s+at /m);
  });
});

describe('a tool as a command', () => {
  test('text stays text', async () => {
    for (const label of ['00123', 'true'])
      expect((await user.json(['start_session', '--session', label])).session).toBe(label);
  });

  test('--image-out asks for the picture that it saves', async () => {
    await user.run(['browser_prepare', '--headless', '--url', 'about:blank']);
    expect((await user.run(['get_browser_state', '--image-out', 'page.png'])).code).toBe(0);
    expect(existsSync(path.join(user.work, 'page.png'))).toBe(true);
  });

  test('a list is given as JSON, or item by item', async () => {
    const step = '{"tool":"list_sessions"}';
    expect((await user.json(['batch', '--steps', `[${step},${step}]`, '--steps', step])).completed).toBe(3);
  });
});

describe('describing itself', () => {
  test('list-tools, describe and manifest derive from the registry', async () => {
    const { out } = await user.run(['list-tools']);
    expect(out.match(/^ {2}\w+/gm)!.map((name) => name.trim())).toEqual(TOOLS.map(({ name }) => name));
    expect((await user.run(['describe', 'batch'])).out).toMatch(/steps\[\]\.tool +\(string\) Required/);
    const manifest = await user.json(['manifest']);
    expect(manifest.tools).toHaveLength(TOOLS.length);
    expect(manifest.commands.find(({ name }) => name === 'serve').options[1].flags).toBe('--port <number>');
  });

  test('docs/tools.md is current: `npm run docs` writes it', async () => {
    expect(readFileSync('docs/tools.md', 'utf8').replaceAll('\r\n', '\n')).toBe((await user.run(['dump-docs'])).out);
  });
});

describe('setting up', () => {
  test('mcp-config gives full paths, and passes its flags on', async () => {
    const { out } = await user.run(['mcp-config', 'cursor', '--allow-dir', 'my files', '--confirm']);
    const relay = await user.run(['mcp-config', '--socket', 'mine.sock']);
    if (process.platform !== 'win32') expect(relay.out).toContain(path.join(user.work, 'mine.sock'));
    expect(JSON.parse(out).mcpServers.sidehand).toEqual({
      command: lastingNodePath(),
      env: { SIDEHAND_HOME: user.state },
      args: [CLI, 'mcp', '--allow-dir', path.join(user.work, 'my files'), '--confirm'],
    });
    expect((await user.run(['mcp-config', '--client', 'claude', '--allow-dir', "/it's"])).out).toContain(
      process.platform === 'win32' ? `it''s'` : `'/it'\\''s'`,
    );
  });

  test('install downloads nothing where there is a browser', async () => {
    const { code, out } = await user.run(['install']);
    expect([code, out]).toEqual([0, `Sidehand uses ${findBrowser()}\n`]);
    expect(existsSync(path.join(user.state, 'browsers'))).toBe(false);
  });

  test('skills install reaches the agents that are there, and keeps a file that was edited', async () => {
    user.file(path.join(user.home, '.claude/skills/sidehand/SKILL.md'), 'my notes');
    expect((await user.run(['skills', 'install'])).code).toBe(0);
    const read = (file) => readFileSync(path.join(user.home, file), 'utf8');
    expect(read('.claude/skills/sidehand/SKILL.md')).toMatch(/^---\nname: sidehand\n/);
    expect(read('.claude/skills/sidehand/SKILL.md.old')).toBe('my notes');
    expect(read('.agents/skills/sidehand/BROWSER.md')).toBe(readFileSync('BROWSER.md', 'utf8'));
    expect(existsSync(path.join(user.home, '.codex'))).toBe(false);
  });

  test.runIf(process.platform === 'linux')('autostart writes a unit and tells a stand-in systemctl', async () => {
    const calls = path.join(user.work, 'calls');
    user.file('bin/systemctl', `#!/bin/sh\necho "$*" >> ${calls}\n[ "$2" != is-active ]`, 0o755);
    const env = { PATH: path.join(user.work, 'bin') };
    const unit = path.join(user.home, '.config/systemd/user/sidehand.service');

    expect((await user.run(['autostart', 'enable', '--allow-dir', '/50% "of" $HOME'], { env })).code).toBe(0);
    expect(readFileSync(unit, 'utf8')).toContain(`"${CLI}" "serve" "--allow-dir" "/50%% \\"of\\" $$HOME"\n`);
    expect((await user.json(['autostart', 'status'], { env })).enabled).toBe(true);
    await user.run(['autostart', 'disable'], { env });
    expect(existsSync(unit)).toBe(false);
    expect(readFileSync(calls, 'utf8')).toMatch(/--user reenable sidehand.service.*--user disable sidehand.service/s);

    const without = await user.run(['autostart', 'enable'], { env: { PATH: user.tmp } });
    expect([without.code, existsSync(unit)]).toEqual([1, false]);
  });

  test("a scheduled task's arguments survive Windows' splitting", () => {
    const words = ['serve', 'C:\\My Files\\', 'say "hi"', ''];
    expect(words.map(windowsArgument)).toEqual(['serve', '"C:\\My Files\\\\"', '"say \\"hi\\""', '""']);
  });
});
