// The browser's own select.
import { readChoices, type Control } from './field.js';

export const select: Control = {
  async set(action, { world, plan }) {
    action.visit.call.sending('dom');
    await action.page(world).selectOptions(plan.id, plan.parts);
  },
  async read(action, field) {
    const reading = await readChoices(action, field);
    // A select that acts as a menu resets itself. Reporting a failure would invite a retry, which repeats the command.
    return reading?.match === 'different' && (await field.actedAsMenu) ? undefined : reading;
  },
};
