import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { browserClipboard } from '../../browser/clipboard.js';
import { incomplete, noBrowser, unavailable } from '../../browser/errors.js';
import { findFiles } from '../../browser/files/local-files.js';
import { withPlainBreaks } from '../../browser/controls/compare.js';
import { copyOf } from '../../browser/observe/copy.js';
import { plainTextOf } from '../../browser/observe/markdown.js';
import { withTargets } from '../../browser/locate/locator.js';
import { Visit } from '../../browser/tab/visit.js';
import type { Clipboard, ClipboardContent } from '../../contract/clipboard.js';
import { verdictOf } from '../../contract/evidence.js';
import { invalidArguments, messageOf, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { actionFields } from '../../contract/result.js';
import { cut, head, quote } from '../../contract/text.js';
import { systemClipboard } from '../../native/platform/index.js';
import { environmentOf } from '../../session/display.js';
import { hasDisplay } from '../../session/settings.js';
import { defineTool, textArgument, timeoutArgument, toolInput, type ToolContext } from '../tool.js';
import { locatorOf, requireOne, tabOf } from './locate.js';
import { elementArguments, foundFields } from './shapes.js';
import { pageLines } from './text.js';

const clipboardName = z.enum(['system', 'browser']);
type ClipboardName = z.infer<typeof clipboardName>;
const shared = { clipboard: clipboardName.optional(), target_id: z.string().optional(), timeout_ms: timeoutArgument };

const PNG_SIGNATURE = '89504e470d0a1a0a';
const IMAGE_BYTES = 32 * 1024 * 1024;

/** By default the one that the session's pages copy to. */
async function clipboardFor(
  { session }: ToolContext,
  args: { clipboard?: ClipboardName; target_id?: string; tab_id?: string; ref?: string },
): Promise<[ClipboardName, Clipboard]> {
  const bindings = bindingsOf(session);
  const unbound = bindings.live.length === 0 && args.target_id === undefined;
  if (args.clipboard === 'system' || (unbound && !args.clipboard && hasDisplay(environmentOf(session))))
    return ['system', await systemClipboard(session)];
  if (unbound) throw noBrowser();
  const { browser } = args.ref === undefined ? bindings.binding(args) : bindings.of(bindings.locate(args, [args.ref]));
  const isOwn = args.clipboard === 'browser' || browser.facts.headless || browser.facts.remote;
  return isOwn ? ['browser', browserClipboard(browser)] : ['system', await systemClipboard(session)];
}

function typesOf({ text, html, png, files }: ClipboardContent): string[] {
  const forms = {
    'text/plain': text,
    'text/html': html,
    'image/png': png,
    'text/uri-list': files?.length ? files : undefined,
  };
  return Object.entries(forms).flatMap(([type, form]) => (form === undefined ? [] : [type]));
}

async function readPng(file: string): Promise<Buffer> {
  const [found] = (await findFiles([file])).files;
  if (found && found.size > IMAGE_BYTES)
    throw new SidehandError('limit_exceeded', `An image has at most ${IMAGE_BYTES} bytes.`, 'Copy it as file_path.');
  const png = await readFile(file);
  if (png.toString('hex', 0, 8) !== PNG_SIGNATURE)
    throw invalidArguments(`${quote(file)} is not a PNG image.`, 'Convert it to PNG, or copy it as file_path.');
  return png;
}

/** Writes, and returns what the clipboard then holds with the keys of a confirmed action. The caller compares it. */
async function writeAndRead(
  { call }: ToolContext,
  name: ClipboardName,
  clipboard: Clipboard,
  content: ClipboardContent,
) {
  const route = name === 'system' ? 'system_api' : 'dom';
  call.sending(route);
  await clipboard.write(content, call.deadline);
  const verdict = verdictOf({ evidence: ['value_read_back'] });
  const confirmed = { ...verdict, route, delivery: { mode: 'background' }, clipboard: name } as const;
  return { held: await clipboard.read(call.deadline), confirmed };
}

function holds(held: ClipboardContent, { text, html, png, files }: ClipboardContent): boolean {
  // The clipboard re-encodes an image, so compare only its width and height, from the PNG header.
  const size = (image: Uint8Array | undefined): string | undefined => image?.subarray(16, 24).join();
  return (
    (text === undefined || withPlainBreaks(held.text ?? '') === withPlainBreaks(text)) &&
    (!html || Boolean(held.html)) &&
    (!png || size(held.png) === size(png)) &&
    (!files || held.files?.join() === files.join())
  );
}

export const clipboardWrite = defineTool({
  name: 'clipboard_write',
  description: "Copy text, html, a PNG, a file, or a ref's exact content (a table as cells).",
  kind: 'action',
  area: 'clipboard',
  listed: 'always',
  paths: { image_path: 'read', file_path: 'read' },
  input: toolInput({
    text: textArgument.optional(),
    html: textArgument.optional(),
    image_path: z.string().optional(),
    file_path: z.string().optional(),
    ...elementArguments,
    tab_id: z.string().optional(),
    ...shared,
  }),
  output: z.object({
    clipboard: clipboardName,
    types: z.array(z.string()),
    characters: z.number().optional(),
    preview: z.string().optional(),
    ...actionFields,
    ...foundFields,
  }),
  async run(args, context) {
    const { call } = context;
    const { text, html, image_path, file_path } = args;
    const locator = locatorOf(args, 'scope');
    requireOne(
      { ...args, text: text ?? html },
      ['text', 'image_path', 'file_path', 'ref', 'find'],
      ' (html may go with text, or in its place)',
    );
    const [name, clipboard] = await clipboardFor(context, args);
    let content: ClipboardContent = { text, html };
    if (image_path !== undefined) content = { png: await readPng(image_path) };
    if (file_path !== undefined) content = { files: (await findFiles([file_path])).files.map(({ path }) => path) };
    if (content.files && name === 'browser')
      throw unavailable("The browser's own clipboard holds no files.", 'Upload the file with browser_set_input_files.');
    if (locator !== undefined)
      content = await Visit.run(tabOf(context, args, [locator]), call, (visit) =>
        withTargets(visit, [locator], ([target]) => copyOf(visit, target)),
      );
    if (html !== undefined && text === undefined) content.text = await plainTextOf(html);
    if (Buffer.byteLength(content.text ?? '') > LIMITS.textBytes)
      throw new SidehandError('limit_exceeded', `Its text is over ${LIMITS.textBytes} bytes.`, 'Copy a smaller part.');
    const { held, confirmed } = await writeAndRead(context, name, clipboard, content);
    if (!holds(held, content))
      throw incomplete(
        'The clipboard does not hold what was written.',
        'Another program may have taken it: try again.',
      );
    const copied = locator === undefined ? undefined : content.text;
    return {
      ...confirmed,
      types: typesOf(held),
      characters: content.text?.length,
      preview: copied && cut(copied, 100),
    };
  },
  text: ({ clipboard, types, characters, preview, found }) => [
    ...pageLines({ found }),
    clipboard &&
      `${clipboard} clipboard: ${types?.join(', ')}${characters === undefined ? '' : `, ${characters} characters`}`,
    preview && quote(preview),
  ],
});

export const clipboardClear = defineTool({
  name: 'clipboard_clear',
  description: 'Empty the clipboard.',
  kind: 'action',
  area: 'clipboard',
  listed: 'all',
  input: toolInput(shared),
  output: z.object({ clipboard: clipboardName, ...actionFields }),
  async run(args, context) {
    const [name, clipboard] = await clipboardFor(context, args);
    // A page cannot write a ClipboardItem with no types, so the browser's clipboard gets empty text.
    const { held, confirmed } = await writeAndRead(context, name, clipboard, name === 'system' ? {} : { text: '' });
    const { text, ...others } = held;
    if (text || typesOf(others).length > 0)
      throw incomplete('The clipboard is not empty.', 'A clipboard manager may have put its content back.');
    return confirmed;
  },
  text: ({ clipboard }) => [clipboard && `${clipboard} clipboard: empty`],
});

async function savePng(file: string, png: Uint8Array | undefined): Promise<{ path: string; sha256: string }> {
  if (!png) throw new SidehandError('target_not_found', 'The clipboard holds no image.', 'Leave image_out_file out.');
  await writeFile(file, png, { flag: 'wx' }).catch((error: unknown) => {
    throw invalidArguments(
      `The image could not be saved: ${messageOf(error)}.`,
      'Give a new name in a folder that exists.',
    );
  });
  return { path: file, sha256: createHash('sha256').update(png).digest('hex') };
}

export const clipboardRead = defineTool({
  name: 'clipboard_read',
  description: 'Read the clipboard.',
  kind: 'read',
  area: 'clipboard',
  listed: 'always',
  paths: { image_out_file: 'write' },
  input: toolInput({ include_text: z.boolean().optional(), image_out_file: z.string().optional(), ...shared }),
  output: z.object({
    clipboard: clipboardName,
    types: z.array(z.string()),
    text: z.string().optional(),
    truncated: z.boolean().optional(),
    files: z.array(z.string()).optional(),
    path: z.string().optional(),
    sha256: z.string().optional(),
  }),
  async run(args, context) {
    const [name, clipboard] = await clipboardFor(context, args);
    const held = await clipboard.read(context.call.deadline);
    const whole = args.include_text === false ? undefined : held.text;
    // Only an explicit include_text:true lifts the usual limit on a result.
    const text = whole && head(whole, args.include_text ? LIMITS.textBytes : LIMITS.resultChars);
    const saved = args.image_out_file === undefined ? undefined : await savePng(args.image_out_file, held.png);
    return {
      clipboard: name,
      types: typesOf(held),
      text,
      truncated: text !== whole || undefined,
      files: held.files,
      ...saved,
    };
  },
  text: ({ clipboard, types, text, truncated, files, path, sha256 }) => [
    clipboard && `${clipboard} clipboard: ${types?.join(', ') || 'empty'}`,
    text !== undefined && quote(text),
    truncated && '… more with include_text:true',
    files?.map(quote).join(', '),
    path && `saved ${quote(path)} sha256 ${sha256}`,
  ],
});
