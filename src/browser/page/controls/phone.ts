// A phone number whose country is picked beside it.
import { optionLabel } from '../dom/state.js';
import { ancestors, descendants, hasArea } from '../dom/tree.js';
import { idOf } from '../locate/registry.js';
import { onlyValue, type Kind } from './kind.js';
import { widgetOf } from './widget.js';

const PICKERS = 'select,[role=combobox],[aria-haspopup]';
const PICKER_LEVELS = 3;

const codeIn = (text: string): string | undefined => /\+\s?(\d{1,4})(?!\d)/.exec(text)?.[1];

function pickerOf(field: Element): Element | undefined {
  for (const at of ancestors(field, PICKER_LEVELS)) {
    if (at.matches('form,body')) break;
    const pickers = descendants(at, PICKERS).filter((one) => one !== field && hasArea(one));
    const { top, bottom } = field.getBoundingClientRect();
    const beside = pickers.find(
      (one) => one.getBoundingClientRect().top < bottom && one.getBoundingClientRect().bottom > top,
    );
    if (beside) return beside;
  }
  return undefined;
}

function codeShownBy(picker: Element): string | undefined {
  if (picker instanceof HTMLSelectElement) return codeIn([...picker.selectedOptions].map(optionLabel).join());
  const { value, innerText } = picker as HTMLInputElement;
  return codeIn([value, innerText, picker.getAttribute('aria-label'), picker.getAttribute('title')].join(' '));
}

export const phone: Kind = {
  recognizes: (field, { typing, values }) =>
    !typing &&
    field instanceof HTMLInputElement &&
    ['tel', 'text'].includes(field.type) &&
    /^\+[\d ().-]{7,}$/.test(values?.[0] ?? '') &&
    pickerOf(field) !== undefined,
  plan: (_, values) => ({ expected: [onlyValue(values)] }),
  /** Its text, and the calling code that its picker shows. */
  read(field) {
    const picker = pickerOf(field);
    return [(field as HTMLInputElement).value, (picker && codeShownBy(picker)) ?? ''];
  },
};

/** If the picker is a select: its option with the longest calling code that fits. Of equals, the selected one wins. */
export function callingCodeOption(
  id: number,
  digits: string,
): { select: number; option: number; code: string } | undefined {
  const select = pickerOf(widgetOf(id));
  if (!(select instanceof HTMLSelectElement)) return undefined;
  const [best] = [...select.selectedOptions, ...select.options]
    .map((option) => ({ option, code: codeIn(optionLabel(option)) ?? '' }))
    .filter(({ code }) => code && digits.startsWith(code))
    .sort((a, b) => b.code.length - a.code.length);
  return best && { select: idOf(select), option: idOf(best.option), code: best.code };
}
