// Hands files to a page: through its input, the chooser that a click opens, or a drop.
import type { Observation } from '../../contract/evidence.js';
import { invalidArguments } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import type { Action } from './action.js';
import { timeLeft } from '../tab/loading.js';
import { incomplete, unavailable, unlessGone } from '../errors.js';
import { aimAt } from './aim.js';
import { pressTarget } from './click.js';
import type { FileFacts } from '../page/types.js';
import { sendFiles, type DragStep } from '../files/remote-upload.js';
import { bindingsOf } from '../tab/bindings.js';
import type { Target } from '../tab/refs.js';
import { mimeTypeOf } from '../files/mime.js';
import { FILE_CHOOSER_MS } from '../timing.js';
import { setInputFiles } from '../protocol/dom.js';
import { sendDrag } from '../protocol/input.js';
import { folderToGive, type LocalFiles } from '../files/local-files.js';
import type { PickerRules } from '../page/act/pickers.js';
import { withPickers, type Picker } from './pickers.js';

function opensOurFiles({ tab }: Action['visit']): boolean {
  return !tab.browser.facts.remote && !tab.browser.facts.confined;
}

/** What the page got. Undefined if it left before that was read, and false if it takes no files this way. */
type Received = Omit<FileFacts, 'type'>[] | undefined | false;

const COPY = 1;

function isAccepted(accept: string, name: string, type: string): boolean {
  const rules = accept
    .toLowerCase()
    .split(',')
    .map((rule) => rule.trim())
    .filter(Boolean);
  return (
    rules.length === 0 ||
    rules.some((rule) =>
      rule.startsWith('.')
        ? name.toLowerCase().endsWith(rule)
        : rule === '*/*' || type.startsWith(rule.replace(/\*$/, '')),
    )
  );
}

async function checkRules({ visit }: Action, rules: PickerRules, { files, folder }: LocalFiles): Promise<void> {
  if (folder && !rules.folder)
    throw invalidArguments(`${quote(folder.path)} is a folder, and the input takes files.`, 'Give the paths of files.');
  if (rules.folder && !folder)
    throw invalidArguments('The input takes a folder, not files.', 'Give the path of one folder.');
  if (folder) return;
  if (files.length > 1 && !rules.multiple)
    throw invalidArguments(`The input takes one file, not ${files.length}.`, 'Give them one at a time.');
  const types = await Promise.all(files.map(({ name }) => mimeTypeOf(name)));
  const unwanted = files
    .filter(({ name }, index) => !isAccepted(rules.accept, name, types[index] ?? ''))
    .map(({ name }) => name);
  if (unwanted.length > 0) visit.call.report({ not_accepted: unwanted });
}

/** The browser lists a folder after it has answered, and only for a tab that is selected. A person's tabs stay as they are. */
async function chooseFolder(action: Action, { world, id }: Target, choose: () => Promise<unknown>): Promise<void> {
  const { visit } = action;
  const { tab } = visit;
  const { browser } = bindingsOf(tab.browser.session).of(tab);
  const before = browser.facts.owned && browser.tabs.length > 1 ? (browser.selected ?? browser.tabs[0]) : undefined;
  if (before) await visit.wait(browser.select(tab));
  try {
    const listing = Promise.all([action.page(world).filesGiven(id), choose()]);
    const [wasGiven] = (await visit.waitFor('the browser to list the folder', listing.catch(unlessGone))) ?? [];
    if (wasGiven === false)
      throw unavailable(
        'The browser gives a folder only to a tab that is showing.',
        'Select the tab with browser_tabs, and try again.',
      );
  } finally {
    if (before && before !== tab && !before.closed) await browser.select(before);
  }
}

async function giveToInput(action: Action, { world, id }: Target, given: LocalFiles): Promise<Received> {
  const { visit } = action;
  const { files, folder } = given;
  const page = action.page(world);
  await checkRules(action, await page.inputRules(id), given);
  if (folder && !opensOurFiles(visit))
    throw unavailable("This browser cannot open this machine's folders.", 'Use a local browser that is not confined.');
  action.targets.push({ world, id });
  const sent = opensOurFiles(visit) ? undefined : await sendFiles(visit, { world, id }, files);
  const paths = folder
    ? [await folderToGive(folder, files, visit.tab.browser.facts.scratch)]
    : files.map(({ path }) => path);
  const [objectId] = await Promise.all([visit.wait(world.handleOf(id)), page.watchFiles(id)]);
  action.ifInterrupted = 'doubt';
  visit.call.sending('dom');
  const choose = (): Promise<unknown> => visit.wait(sent?.choose() ?? setInputFiles(world, objectId, paths));
  await (folder ? chooseFolder(action, { world, id }, choose) : choose());
  // The same files given twice fire no event.
  return (await action.settle(world)).files ?? page.filesIn(id).catch(unlessGone);
}

async function giveToPicker(action: Action, picker: Picker | undefined, given: LocalFiles): Promise<Received> {
  const rules = await picker?.rules();
  if (!picker || !rules)
    throw unavailable(
      "It opened the system's picker for saving a file, or one that cannot be answered.",
      'To save what it writes, use browser_download. In a headed browser, the native tools can answer any picker.',
    );
  await checkRules(action, rules, given);
  action.ifInterrupted = 'doubt';
  const received = await picker.give(given);
  await action.settle(picker.world, 'reaction');
  return received;
}

function giveToChooser(action: Action, target: Target, given: LocalFiles): Promise<Received> {
  const { visit } = action;
  const { tab } = visit;
  const mark = tab.events.mark();
  return withPickers(visit, target.world, 'upload', async (pickerIn) => {
    await pressTarget(action, target);
    const hasOpened = (): boolean => tab.events.latest(mark, 'file_chooser') !== undefined;
    await visit.waitFor('a file chooser to open', visit.until(hasOpened, timeLeft(visit, FILE_CHOOSER_MS)));
    const chooser = tab.events.latest(mark, 'file_chooser');
    if (!chooser) return false;
    const { frame, backendNodeId } = chooser;
    if (backendNodeId === undefined) return giveToPicker(action, pickerIn(frame), given);
    const world = await visit.wait(frame.world());
    return giveToInput(action, { world, id: await visit.wait(world.idOf(backendNodeId)) }, given);
  });
}

/** A drop that the page does not take would open the file in the tab, so it is offered first. */
async function drop(action: Action, target: Target, { files, folder }: LocalFiles): Promise<Received> {
  if (folder) return false;
  const { visit } = action;
  const page = action.page(target.world);
  const sent = opensOurFiles(visit) ? undefined : await sendFiles(visit, target, files);
  const event = {
    ...(await aimAt(action, target, false)),
    data: { items: [], files: files.map((file) => file.path), dragOperationsMask: COPY },
  };
  const drag = (type: DragStep): Promise<unknown> => sent?.drag(type) ?? sendDrag(visit, { type, ...event });
  await page.watchFiles(target.id);
  for (const type of ['dragEnter', 'dragOver', 'dragOver'] as const) await drag(type);
  if (!(await page.inputReport()).dropAccepted) {
    await drag('dragCancel');
    return false;
  }
  action.ifInterrupted = 'doubt';
  visit.call.sending(sent ? 'synthetic_events' : 'trusted_input');
  await drag('drop');
  const { files: seen, dropTaken } = await action.settle(target.world, 'reaction');
  return target.world.ended.aborted ? undefined : dropTaken ? seen : [];
}

export async function upload(action: Action, target: Target, given: LocalFiles): Promise<Observation> {
  const { call, tab } = action.visit;
  const { files, folder } = given;
  tab.traffic.noteEntered(files.slice(0, LIMITS.files).map(({ name, relativePath }) => relativePath ?? name));
  const { input, first } = await action.page(target.world).planUpload(target.id);
  let seen = input === undefined ? false : await giveToInput(action, { world: target.world, id: input }, given);
  for (const give of first === 'drop' ? [drop, giveToChooser] : [giveToChooser, drop])
    if (seen === false && !action.leftPage) seen = await give(action, target, given);
  if (seen === false)
    throw unavailable(
      folder ? 'It opened no chooser for a folder.' : 'It opened no file chooser, and takes no drop.',
      'Give the ref of a file input, of the button that opens its chooser, or of a drop zone.',
    );
  if (!seen) return { doubts: ['the page left before its files were read back'] };
  call.report({
    file_count: seen.length,
    files: seen.slice(0, LIMITS.files).map(({ name, size }) => ({ name, size })),
    left_out: folder?.leftOut.length ? folder.leftOut.slice(0, LIMITS.files) : undefined,
  });
  // The browser lists a folder in an order of its own.
  const sizesOf = (all: { size: number }[]): string => String(all.map(({ size }) => size).sort());
  if (sizesOf(seen) === sizesOf(files)) return { evidence: ['file_received'] };
  throw incomplete(`The page got ${seen.length} of ${files.length} files whole.`);
}
