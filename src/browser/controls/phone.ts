// A phone number whose country is picked beside it.
import { readAndCompare, wantedText, type Control } from './field.js';
import { Widget } from './widget.js';

const digitsOf = (text: string): string => text.replace(/\D/g, '');

export const phone: Control = {
  async set(action, field) {
    const widget = new Widget(action, field);
    const digits = digitsOf(wantedText(field));
    const picker = await widget.page.callingCodeOption(widget.id, digits);
    if (picker) {
      action.visit.call.sending('dom');
      await widget.page.selectOptions(picker.select, [picker.option]);
    }
    // Other pickers follow the calling code as it is typed.
    const text = picker ? digits.slice(picker.code.length) : wantedText(field);
    for (const mode of ['insert_text', 'keystrokes'] as const) {
      await widget.type(widget.id, text, mode);
      await widget.settle();
      if ((await phone.read(action, field))?.match !== 'different') return;
    }
  },
  async read(action, field) {
    const wanted = digitsOf(wantedText(field));
    const reading = await readAndCompare(action, field, ([text = '', code = '']) => {
      const held = digitsOf(text);
      // The field may show the national form, with a trunk prefix of 0.
      const national = code ? [code + held, code + held.replace(/^0/, '')] : [];
      const whole = text.trim().startsWith('+') ? [held] : national;
      if (!whole.includes(wanted) || !wanted.startsWith(code)) return 'different';
      return text === wantedText(field) ? 'exact' : 'reformatted';
    });
    const [text = '', code] = reading?.values ?? [];
    return reading && { ...reading, values: [code && !text.startsWith('+') ? `+${code} ${text}` : text] };
  },
};
