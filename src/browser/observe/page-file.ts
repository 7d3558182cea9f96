// A page, or an element of it, as the bytes of a file.
import { SidehandError } from '../../contract/errors.js';
import { pdfOfCopy } from '../files/pdf.js';
import { printToPdf } from '../protocol/print.js';
import { bindingsOf } from '../tab/bindings.js';
import { awaitDocument } from '../tab/loading.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import { inScope } from './content.js';
import { findExposure } from './mask.js';
import { LARGEST_SIDE_PX, takeScreenshot } from './screenshot.js';

export const PAGE_FORMATS = ['pdf', 'png', 'html'] as const;

export interface PageFileRequest {
  format: (typeof PAGE_FORMATS)[number];
  target?: Target;
  fullPage?: boolean;
}

const EVERYWHERE = { top: -1e9, left: -1e9, bottom: 1e9, right: 1e9 };

function copyOf(visit: Visit, target: Target | undefined): Promise<string> {
  return inScope(visit, target, (world) => visit.page(world).staticCopyOf(target?.id));
}

async function showsSecret(visit: Visit): Promise<boolean> {
  const { secrets } = visit.tab.browser.session.host;
  if (secrets.isEmpty) return false;
  const { boxes, inText } = await visit.inMain((world) => findExposure(visit, world, secrets, EVERYWHERE));
  return inText || boxes.length > 0;
}

/** Another site's frame would be loaded again for the copy, where no secret in it can be masked. */
function withoutOtherSites(copy: string): string {
  return copy.replace('<head>', `<head><meta http-equiv="Content-Security-Policy" content="frame-src 'none'">`);
}

export async function pageFile(visit: Visit, { format, target, fullPage }: PageFileRequest): Promise<Buffer> {
  const { tab } = visit;
  const { session } = tab.browser;
  const { secrets } = session.host;
  await awaitDocument(visit);
  if (format === 'html') return Buffer.from(secrets.redactCopy(await copyOf(visit, target)));
  if (format === 'png') {
    const { image, screenshot } = await takeScreenshot(visit, { target, fullPage, maxSidePx: LARGEST_SIDE_PX });
    if (!screenshot.shows_secret) return Buffer.from(image.data, 'base64');
    throw new SidehandError(
      'policy_denied',
      'The page shows a secret, so no picture of it is saved.',
      'Save it as a PDF.',
    );
  }
  const copy = target || !secrets.isEmpty ? await copyOf(visit, target) : '';
  const isShown = await showsSecret(visit);
  // A PDF also holds the page's title, the addresses of its links, and what shows only in print.
  if (!target && !isShown && !secrets.occurInCopy(copy)) {
    // `inMain` applies the policy on origins.
    const printing = visit.inMain(() => printToPdf(visit));
    return visit.waitFor('the PDF', printing);
  }
  const { browser } = bindingsOf(session).of(tab);
  return visit.waitFor('the PDF', pdfOfCopy(browser, isShown ? withoutOtherSites(copy) : copy));
}
