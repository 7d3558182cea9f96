// A process that holds what was copied, so that it outlives the runtime. It ends at the next copy, or with the display.
import { once } from 'node:events';
import type { ClipboardContent } from '../../../../contract/clipboard.js';
import { XConnection } from './connection.js';
import { ownClipboard } from './selection.js';

const [[content], x] = await Promise.all([once(process, 'message') as Promise<[ClipboardContent]>, XConnection.open()]);
x.closed.addEventListener('abort', () => process.exit());
await ownClipboard(x, content, () => x.close());
process.send?.('owned');
