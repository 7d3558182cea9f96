// Runs under Windows Node, and lends its Desktop and a runtime to the tests, which run under Linux Node.
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import { Deadline } from '../../../dist/contract/deadline.js';
import { openDesktop } from '../../../dist/native/platform/index.js';
import { Runtime } from '../../../dist/runtime/runtime.js';
import { witness } from '../win32-witness.js';

const targets = { desktop: await openDesktop(), runtime: new Runtime(), witness, releases: [] };

async function call({ path, args }) {
  const revived = args.map((arg) => (arg?.deadlineMs ? new Deadline(arg.deadlineMs) : arg));
  const owner = path.slice(0, -1).reduce((object, key) => object[key], targets);
  const value = await owner[path.at(-1)](...revived);
  return typeof value === 'function' ? { release: targets.releases.push(value) - 1 } : { value };
}

const server = createServer(async (request, response) => {
  const reply = await call(deserialize(await buffer(request))).catch((error) => ({
    error: { ...error, message: error.message },
  }));
  response.end(serialize(reply));
});
server.listen(0, '127.0.0.1', () => console.log(JSON.stringify({ port: server.address().port, pid: process.pid })));
