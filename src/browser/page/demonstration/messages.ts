// The text that a page shows, and what is new in it since the person last pressed something.
import { foldSpace } from '../../../contract/text.js';
import { linesOf, visibleText } from '../dom/text.js';
import { descendants, isRendered } from '../dom/tree.js';
import type { ShownText } from './reports.js';
import { send } from './send.js';

const NOTICES =
  '[role=alert],[role=status],[role=alertdialog],[aria-live=polite],[aria-live=assertive],output,' +
  ['success', 'toast', 'snackbar', 'notification', 'alert', 'flash', 'notice', 'message', 'error']
    .map((word) => `[class*=${word} i]`)
    .join();
const ERRORS = ['error', 'invalid', 'danger'].map((word) => `[class*=${word} i],[id*=${word} i]`).join();
const SUCCESSES = '[class*=success i],[class~=ok],[class*=ok-message],[class~=notice][class*=flash]';
/** A box with more text than this is a part of the page, whatever its class says. */
const NOTICE_CHARS = 400;
const MOST_LINES = 400;
const MOST_CHARS = 100_000;

let known = new Set<string>();

const linesShown = (): string[] => linesOf(visibleText(document.documentElement));

/** Until its style sheets have come, a page has other lines than anyone will see. */
const isUnstyled = (): boolean =>
  document.readyState !== 'complete' &&
  [...document.querySelectorAll<HTMLLinkElement>('link[rel=stylesheet][href]')].some(({ sheet }) => !sheet);

/**
 * Returns the page's text, from which new text is measured from now on. Text that is still unreported belongs to the
 * step before.
 */
export function takeText(): string {
  const lines = linesShown();
  reportNewText(lines);
  known = new Set(lines);
  return lines.join('\n').slice(0, MOST_CHARS);
}

export function reportNewText(shown?: string[]): void {
  if (!document.body || (!shown && isUnstyled())) return;
  const fresh = (shown ?? linesShown()).filter((line) => !known.has(line));
  if (fresh.length === 0) return;
  for (const line of fresh) known.add(line);
  const boxes = descendants(document.body, `${NOTICES},${ERRORS}`)
    .filter(isRendered)
    .map((box) => ({ text: visibleText(box), isError: box.matches(ERRORS), isSuccess: box.matches(SUCCESSES) }))
    .filter(({ text }) => text.length <= NOTICE_CHARS);
  const lines = [...new Set(fresh)].map((text): ShownText => {
    const own = boxes.filter((box) => linesOf(box.text).some((notice) => text.includes(notice)));
    const whole = foldSpace(own.at(-1)?.text ?? '');
    const isError = own.some((box) => box.isError);
    return {
      text: text.slice(0, NOTICE_CHARS),
      notice: own.length > 0 || undefined,
      whole: whole.length > text.length ? whole : undefined,
      isError: isError || undefined,
      isSuccess: (!isError && own.some((box) => box.isSuccess)) || undefined,
    };
  });
  send({ report: 'shown', lines: lines.sort((a, b) => Number(!a.notice) - Number(!b.notice)).slice(0, MOST_LINES) });
}
