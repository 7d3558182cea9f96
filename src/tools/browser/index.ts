import { browserClick, browserPointer } from './click.js';
import { clipboardClear, clipboardRead, clipboardWrite } from './clipboard.js';
import { browserDialog } from './dialog.js';
import { browserDownload } from './download.js';
import { browserFill } from './fill.js';
import { browserHandOver } from './hand-over.js';
import { browserLogs } from './logs.js';
import { browserNavigate } from './navigate.js';
import { browserPrepare } from './prepare.js';
import { browserRead, browserVerify } from './read.js';
import { browserShareSignIn } from './share-sign-in.js';
import { browserChangedFields, browserFindLines, browserFindRecord, browserSettle } from './flow-support.js';
import { browserSave } from './save.js';
import { getBrowserState } from './state.js';
import { browserTabs } from './tabs.js';
import { browserPaste, browserPress, browserType } from './type.js';
import { browserSetInputFiles } from './upload.js';
import { browserWrites } from './writes.js';

export const browserTools = [
  browserPrepare,
  getBrowserState,
  browserNavigate,
  browserTabs,
  browserClick,
  browserType,
  browserFill,
  browserPress,
  browserPaste,
  browserPointer,
  browserDialog,
  browserSetInputFiles,
  browserDownload,
  browserSave,
  browserRead,
  browserVerify,
  browserLogs,
  browserSettle,
  browserWrites,
  browserChangedFields,
  browserFindLines,
  browserFindRecord,
  browserHandOver,
  browserShareSignIn,
  clipboardWrite,
  clipboardRead,
  clipboardClear,
] as const;
