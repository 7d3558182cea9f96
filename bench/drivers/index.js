// A driver has a name, `findRef(snapshot, role, name)` and `start(env)`, which answers a client. A client's methods do
// one job each in that driver's best usual way, and answer the text that an agent would have to read:
// launch(url) and open(url) end in a snapshot; then snapshot, click, type, submitForm, tools and close.
import { agentBrowser } from './agent-browser.js';
import { bareCdp } from './bare-cdp.js';
import { cua } from './cua.js';
import { devtoolsMcp } from './devtools-mcp.js';
import { playwrightMcp } from './playwright-mcp.js';
import { sidehand } from './sidehand.js';

export const DRIVERS = [sidehand, cua, playwrightMcp, devtoolsMcp, agentBrowser, bareCdp];
