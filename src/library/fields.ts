import type { Description } from '../contract/names.js';
import { cut, quote } from '../contract/text.js';
import type { Value as Cell } from '../language/value.js';
import type { ToolArguments, ToolPayload } from '../tools/registry.js';
import type { Value } from './arguments.js';
import { CallError } from './caller.js';
import type { Element } from './element.js';
import type { Operation } from './operation.js';

export interface Field extends Description {
  element?: Element;
  /** A flow gives a cell with all that it can mean, and the field takes the meaning that fits it. */
  value: Value | Cell;
}

type FieldArgument = ToolArguments<'browser_fill'>['fields'][number];
type FieldResult = NonNullable<ToolPayload<'browser_fill'>['fields']>[number];

/** What a field read back as, and what the page has against it, if anything. */
export type Filled = FieldResult & { ref: string; name: string };

function valueArguments(value: Field['value']): Omit<FieldArgument, 'ref' | 'find'> {
  if (Array.isArray(value)) return value.length > 0 ? { values: value } : { value: '' };
  if (typeof value !== 'object') return { value: String(value) };
  if ('secret' in value) return { secret: value.secret };
  const { text, verbatim = false, ...meaning } = value;
  return { value: text, meaning: { ...meaning, verbatim } };
}

function fieldArgument(field: Field, operation: Operation): FieldArgument {
  const where = field.element ? { ref: field.element.entry.ref } : { find: operation.find(field, 'fill') };
  return { ...where, ...valueArguments(field.value) };
}

/** The error of a call, with a field's name in place of its ref, and with what the field made of its value. */
function naming(error: unknown, fields: Field[]): unknown {
  if (!(error instanceof CallError)) return error;
  const entry = fields.find(({ element }) => element && element.entry.ref === error.detail?.ref)?.element?.entry;
  const named = entry ? error.message.replace(entry.ref, () => quote(entry.name)) : error.message;
  const { fields: results = [] } = error.result as Partial<ToolPayload<'browser_fill'>>;
  const { value, validation, restored } = results.find(({ effect }) => effect === 'partial') ?? {};
  const held = typeof value === 'string' && error.code !== 'invalid_arguments' && quote(cut(value, 80));
  const notes = [held && (restored ? `It made ${held} of it, and was put back.` : `It holds ${held}.`), validation];
  return error.reworded({ message: [named, ...notes.filter((note) => note && !named.includes(note))].join(' ') });
}

export async function fillFields(fields: Field[], operation: Operation): Promise<Filled[]> {
  if (fields.length === 0) return [];
  const { fields: results = [] } = await operation
    .call('browser_fill', { fields: fields.map((field) => fieldArgument(field, operation)) })
    .catch((error: unknown) => Promise.reject(naming(error, fields) as Error));
  return results.map((result, index) => ({
    ...result,
    ref: result.ref ?? '',
    name: result.name ?? fields[index]?.element?.entry.name ?? '',
  }));
}
