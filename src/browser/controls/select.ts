// The browser's own select.
import { compareChoices } from './compare.js';
import { readAndCompare, type Control } from './field.js';

export const select: Control = {
  async set(action, { world, plan }) {
    action.visit.call.sending('dom');
    await action.page(world).selectOptions(plan.id, plan.parts);
  },
  async read(action, field) {
    const reading = await readAndCompare(action, field, (held) => compareChoices(field.plan.expected, held));
    // Calling that a failure would invite a second try, which repeats the command.
    return reading?.match === 'different' && (await field.actedAsMenu) ? undefined : reading;
  },
};
