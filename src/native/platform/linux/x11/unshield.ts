// Run after a runtime died, with its pid: makes the windows that it had shielded usable again.
import { XConnection } from './connection.js';
import { takeDown } from './shield.js';
import { stackingOrder } from './windows.js';

const x = await XConnection.open();
await Promise.allSettled((await stackingOrder(x)).map((id) => takeDown(x, id, Number(process.argv[2]))));
x.close();
