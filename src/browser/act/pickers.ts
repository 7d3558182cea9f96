// Keeps the system's file choosers shut during an upload or a download, and answers the File System Access pickers.
import { unlessGone } from '../errors.js';
import type { LocalFiles } from '../files/local-files.js';
import { carryFiles } from '../files/remote-upload.js';
import { standInForPickers, type PickerRules } from '../page/act/pickers.js';
import type { FileFacts } from '../page/types.js';
import { interceptFileChoosers } from '../protocol/page.js';
import { callFunction } from '../protocol/runtime.js';
import type { Visit } from '../tab/visit.js';
import type { Frame, World } from '../tab/world.js';
import { PICKED_FILES_MS } from '../timing.js';
import type { Action } from './action.js';

/** What to do about a chooser that an action has opened, and that was kept shut. */
export function chooserNote({ visit: { tab }, mark, heldChooser }: Action): string | undefined {
  const chooser = tab.events.latest(mark, 'file_chooser');
  if (heldChooser || chooser?.backendNodeId !== undefined)
    return 'It asks for files: give them with browser_set_input_files on the same ref.';
  if (!chooser || tab.events.latest(mark, 'download_started')) return undefined;
  return "It opens the system's file picker. On the same ref, browser_set_input_files gives it files, and browser_download saves what it writes.";
}

/** The pickers of one document. */
export class Picker {
  constructor(
    private readonly visit: Visit,
    readonly world: World,
    private readonly objectId: string | undefined,
  ) {}

  /** Undefined unless the page is waiting for files. */
  rules(): Promise<PickerRules | undefined> {
    return this.call('rules') as Promise<PickerRules | undefined>;
  }

  async give({ files, folder }: LocalFiles): Promise<Omit<FileFacts, 'type'>[]> {
    await carryFiles(this.visit, this.world, this.objectId, files);
    // Each file has a folder of its own, as two may have one name.
    const paths = files.map(({ name, relativePath }, index) => relativePath ?? `${index}/${name}`);
    const sizes = (await this.call('give', paths, folder?.name)) as number[];
    return files.map(({ name }, index) => ({ name, size: sizes[index] ?? 0 }));
  }

  /** It is not waited for, as the page may be showing a dialog. */
  end(): void {
    const functionDeclaration = 'function () { this.end() }';
    callFunction(this.world, { objectId: this.objectId, functionDeclaration }).catch(() => 'the document has gone');
  }

  private async call(method: 'rules' | 'give', ...values: unknown[]): Promise<unknown> {
    const request = {
      objectId: this.objectId,
      functionDeclaration: `function (...args) { return this.${method}(...args) }`,
      arguments: values.map((value) => ({ value })),
      awaitPromise: true,
      returnByValue: true,
    };
    return (await this.visit.wait(callFunction(this.world, request))).value as unknown;
  }
}

/** `world` holds what will be clicked. A frame may ask the top document to open the picker. */
export async function withPickers<T>(
  visit: Visit,
  world: World,
  purpose: 'upload' | 'download',
  work: (pickerIn: (frame: Frame) => Picker | undefined) => Promise<T>,
): Promise<T> {
  const { tab } = visit;
  // A headless browser's are always intercepted.
  const sessions = tab.browser.facts.headless ? [] : tab.sessions;
  const pickers: Picker[] = [];
  for (const cdp of sessions) interceptFileChoosers(cdp, true);
  try {
    for (const one of new Set([world, tab.frames.main.knownWorld ?? world])) {
      const standingIn = one.callInPagesOwnWorld(String(standInForPickers), [purpose, PICKED_FILES_MS]);
      const objectId = await visit.wait(standingIn.catch(unlessGone));
      if (objectId) pickers.push(new Picker(visit, one, objectId));
    }
    return await work((frame) => pickers.find((picker) => picker.world.frame === frame));
  } finally {
    for (const picker of pickers) picker.end();
    for (const cdp of sessions) interceptFileChoosers(cdp, false);
  }
}
