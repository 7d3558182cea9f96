import type { BrowserOptions } from '../library/browser.js';
import type { Client } from '../tools/client.js';
import type { Apps } from './desktop/apps.js';
import type { Flow } from './file/flow.js';
import type { Stage } from './file/stages.js';
import type { Columns } from './rows/columns.js';
import type { Folders } from './rows/scope.js';
import type { SignIns } from './sign-in/sign-ins.js';

/** What all the workers of a run share. */
export interface RunPlan {
  flow: Flow;
  stages: Stage[];
  client: Client;
  /** Set anew once a list on the site has been read. */
  columns: Columns;
  folders: Folders;
  browser: BrowserOptions;
  dryRun: boolean;
  /** Each row is looked up, and none is entered. */
  checkOnly: boolean;
  signIns: SignIns;
  /** Set if a stage is in an app. */
  apps?: Apps;
}
