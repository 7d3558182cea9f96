// The browser's own date, time and colour inputs, which are set whole.
import { compareChoices } from './compare.js';
import { readAndCompare, type Control } from './field.js';

export const value: Control = {
  async set(action, field) {
    const { world, plan } = field;
    if ((await value.read(action, field))?.match === 'exact') return;
    action.visit.call.sending('dom');
    await action.page(world).setValue(plan.id, plan.expected[0] ?? '');
  },
  read: (action, field) => readAndCompare(action, field, (held) => compareChoices(field.plan.expected, held)),
};
