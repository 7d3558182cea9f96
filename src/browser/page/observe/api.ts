// What Node may call to read lists, lines and messages, and to copy a page.
import { addAliasesInFrames } from '../aliases.js';
import { placed } from '../locate/registry.js';
import { staticCopy } from './static-copy.js';

export { wordsOfEmptyList } from './empty-list.js';
export { formLines } from './form-lines.js';
export { labelFacts, pageLanguage, shownValue, startsAnother } from './labelled.js';
export { messages } from './messages.js';
export * from './fetch-again.js';
export * from './list-scroll.js';
export * from './paged-list.js';

export function staticCopyOf(id?: number): string {
  addAliasesInFrames(document);
  return staticCopy(document, id === undefined ? undefined : placed(id));
}
