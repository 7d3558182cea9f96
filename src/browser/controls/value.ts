// The browser's own date, time and colour inputs, which are set whole.
import { readChoices, wantedText, type Control } from './field.js';

export const value: Control = {
  async set(action, field) {
    const { world, plan } = field;
    if ((await readChoices(action, field))?.match === 'exact') return;
    action.visit.call.sending('dom');
    await action.page(world).setValue(plan.id, wantedText(field));
  },
  read: readChoices,
};
