// Runs the official MCP conformance scenarios that apply to a server with tools alone. The others call tools, prompts
// and resources that only the suite's example server has, or need MCP session ids, which /mcp does not give.
// Needs the npm registry.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { condaProgram } from '../../scripts/conda.js';
import { startDaemon } from './daemon-process.js';

const SUITE = '@modelcontextprotocol/conformance@0.1.16';
const SCENARIOS = ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'];

// The suite needs Node 22 or later. The server runs on this one.
const suiteNode =
  Number.parseInt(process.versions.node) >= 22
    ? process.execPath
    : condaProgram('node', 'nodejs=24', 'SIDEHAND_TEST_NODE');
const PATH = [path.dirname(suiteNode), process.env.PATH].join(path.delimiter);

const folder = mkdtempSync(path.join(os.tmpdir(), 'sidehand-conformance-'));
const daemon = await startDaemon(folder, ['--tools', 'all']);

// The suite cannot send a token. This adds one, and passes Host and Origin on as they came.
const relay = http.createServer((request, response) => {
  const headers = { ...request.headers, authorization: `Bearer ${daemon.token}` };
  const onward = http.request(daemon.url + request.url, { method: request.method, headers }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
  );
  request.pipe(onward.on('error', () => response.destroy()));
});
await once(relay.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${relay.address().port}/mcp`;

const failed = [];
for (const scenario of SCENARIOS) {
  const suite = spawn('npx', ['--yes', SUITE, 'server', '--url', url, '--scenario', scenario], {
    cwd: folder,
    env: { ...process.env, PATH },
    stdio: 'inherit',
  });
  const [code] = await once(suite, 'exit');
  if (code !== 0) failed.push(scenario);
}

relay.close().closeAllConnections();
await daemon.stop();
rmSync(folder, { recursive: true });
console.log(failed.length > 0 ? `Failed: ${failed.join(', ')}` : `All ${SCENARIOS.length} scenarios passed.`);
process.exitCode = failed.length > 0 ? 1 : 0;
