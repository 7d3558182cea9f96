import { SidehandError } from '../../contract/errors.js';

/** A flow that says nothing of pages must not take the first page of a list for all of it. */
export function requireNoOtherPages({ pages, next }: { pages?: unknown; next?: unknown }, isComplete: boolean): void {
  if (isComplete || pages !== undefined || next !== undefined) return;
  throw new SidehandError(
    'limit_exceeded',
    'The list seems to have other pages, and the flow does not say whether to read them.',
    'Add "pages: all", or "pages: 1" for this page alone.',
  );
}
