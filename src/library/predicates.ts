import { described } from '../contract/names.js';
import { quote } from '../contract/text.js';
import type { ToolArguments, ToolPayload } from '../tools/registry.js';
import { CallError } from './caller.js';

export type Predicate = ToolArguments<'browser_verify'>['expect'][number];

/** Such as `text "Saved"`, or `no role "alert"`. */
export function inWords({ absent, any, within, within_column, ...tests }: Predicate): string {
  const parts = [
    ...Object.entries(tests).flatMap(([key, value]) => (value === undefined ? [] : `${key} ${quote(String(value))}`)),
    described({ within, within_column }),
    any && `(${any.map(inWords).join(' or ')})`,
  ];
  return (absent ? 'no ' : '') + parts.filter(Boolean).join(', ');
}

/** What browser_verify made of each predicate, if this is its saying that one did not hold. */
export function verdictsIn(error: unknown): NonNullable<ToolPayload<'browser_verify'>['expect']> {
  if (!(error instanceof CallError) || error.code !== 'expectation_failed') return [];
  return (error.result as Partial<ToolPayload<'browser_verify'>>).expect ?? [];
}

/** The error of browser_verify, with the predicate in words where the tool gives its index. */
export function namingUnmet(error: unknown, predicates: Predicate[]): unknown {
  const verdicts = verdictsIn(error);
  const index = verdicts.findIndex(({ status }) => status !== 'satisfied');
  const [unmet, observed] = [predicates[index], verdicts[index]?.observed];
  if (!(error instanceof CallError) || !unmet) return error;
  return error.reworded({
    message: `Timed out waiting for ${inWords(unmet)}${observed ? `: ${observed}` : ''}.`,
    hint: 'Look at the page, or allow more time.',
  });
}
