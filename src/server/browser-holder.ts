// The daemon that holds the connection to a person's browser. It is apart from the tools' daemon, whose flags are fixed
// at launch: each command keeps its own policy, and restarting that daemon costs the person no second Allow.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Holder } from '../browser/own/holder.js';
import { holderSocket } from '../browser/own/messages.js';
import { AlreadyRunning, claimSocket } from './socket.js';

/** Its starter may have been killed before it could connect. */
const FIRST_CLIENT_MS = 30_000;

const socket = holderSocket();
const holder = new Holder(() => {
  server.close();
  process.exit();
});
const server = createServer((client) => holder.serve(client));

try {
  await claimSocket(socket, () => once(server.listen(socket), 'listening'));
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void holder.stop());
  setTimeout(() => void holder.letGoOfUnused(), FIRST_CLIENT_MS);
} catch (error) {
  if (!(error instanceof AlreadyRunning)) throw error;
}
process.send?.('listening', () => process.disconnect?.());
