import { within } from '../../contract/deadline.js';
import { readUntil } from '../../contract/poll.js';
import { unavailable } from '../errors.js';
import { isLoaded, printToPdf, showInert } from '../protocol/print.js';
import type { Browser } from '../tab/browser.js';
import { PRINT_LOAD_MS, PRINT_MS } from '../timing.js';

/** Prints a static copy of a page in a tab of its own, with any secret in it masked. */
export async function pdfOfCopy(browser: Browser, html: string): Promise<Buffer> {
  const helper = await browser.openTab({ helper: true });
  const print = async (): Promise<Buffer> => {
    helper.wake();
    await showInert(helper.cdp, helper.targetId, browser.session.host.secrets.redactCopy(html));
    await readUntil(() => isLoaded(helper.cdp), Boolean, PRINT_LOAD_MS);
    return printToPdf(helper.cdp);
  };
  try {
    const pdf = await within(PRINT_MS, print());
    if (!pdf) throw unavailable('The browser did not finish the PDF.', 'Save a smaller part of the page.');
    return pdf;
  } finally {
    helper.destroy();
  }
}
