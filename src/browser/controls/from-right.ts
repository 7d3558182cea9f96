// Amount fields that fill from the right, as a till does: the keys 1, 2, 5 make 1.25, and the decimal mark is ignored.
import type { Action } from '../act/action.js';
import { pressKey, typeKeys } from '../act/keyboard.js';
import { wantedText, type Field } from './field.js';
import { Widget } from './widget.js';

const digitsOf = (text: string): string => text.replace(/\D/g, '').replace(/^0+/, '');

/** After a wrong read-back: if the field kept the digits and moved the decimal mark, types them padded to its decimals. */
export async function fillFromRight(action: Action, field: Field): Promise<boolean> {
  const { plan, caret, secret } = field;
  const [, sign, whole, fraction = ''] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(wantedText(field)) ?? [];
  if (whole === undefined || secret || caret?.before || (plan.kind !== 'number' && plan.kind !== 'text')) return false;
  const widget = new Widget(action, field);
  const shown = (await widget.textIn(plan.id)) ?? '';
  const places = /[.,](\d{1,4})\D*$/.exec(shown)?.[1]?.length ?? 0;
  // Before three digits, the mark may be a thousands separator.
  const isShifted = places !== 3 && places > fraction.length && digitsOf(shown) === digitsOf(whole + fraction);
  if (!isShifted) return false;
  await action.direct(field.world);
  await widget.type(plan.id, '');
  await pressKey(action.visit, 'End');
  await typeKeys(action.visit, sign + digitsOf(whole + fraction.padEnd(places, '0')));
  return true;
}
