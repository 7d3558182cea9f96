// Notices, against a mail server, a webhook and a desktop of the test's own.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import net, { type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { noCounts } from '../../src/flow/journal/run-state.js';
import { sendNotice, setMailServer } from '../../src/jobs/notices.js';
import { newUser } from '../support/cli.js';
import { startSite } from './office.js';

const notice = {
  job: 'Q1 "$(id)"\r\nBcc: x@example.com',
  ok: false,
  counts: { ...noCounts(), failed: 2 },
  event: 'run' as const,
};

afterEach(() => void vi.unstubAllEnvs());

function userWithNoMail() {
  const user = newUser();
  vi.stubEnv('SIDEHAND_HOME', user.state);
  vi.stubEnv('SIDEHAND_SMTP_URL', '');
  return user;
}

test('a mail goes to its address alone, and a target that fails keeps no other from its notice', async () => {
  userWithNoMail();
  const [site, lines] = [await startSite(), [] as string[]];
  await expect(sendNotice(['mailto:me@example.com', `${site.url}/hook`], notice)).rejects.toThrow(
    'no mail server is set',
  );
  expect(site.notices).toEqual([notice]);

  const server = net.createServer((socket) => {
    socket.write('220 ready\r\n');
    createInterface(socket).on('line', (line) => {
      const isText = lines.includes('DATA') && !lines.includes('.') && line !== '.';
      lines.push(line);
      if (!isText) socket.write(line === 'DATA' ? '354 go on\r\n' : '250 ok\r\n');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  await setMailServer({
    host: '127.0.0.1',
    port: (server.address() as AddressInfo).port,
    from: 'jobs@example.com',
  });
  await sendNotice(['mailto:me@example.com'], notice);
  expect(lines.filter((line) => /^(RCPT|Bcc)/.test(line))).toEqual(['RCPT TO:<me@example.com>']);
  expect(lines.join('\n')).toMatch(/2 rows need attention/);
});

test.runIf(process.platform === 'linux')("a job's name reaches the desktop as text", async () => {
  const user = userWithNoMail();
  user.file('notify-send', `#!/bin/sh\nprintf '%s\\n' "$@" > "$0.log"\n`, 0o755);
  vi.stubEnv('PATH', `${user.work}:${process.env.PATH}`);
  await sendNotice(['desktop'], notice);
  await vi.waitFor(() =>
    expect(readFileSync(`${user.work}/notify-send.log`, 'utf8')).toContain('Sidehand: Q1 "$(id)" Bcc'),
  );
});
