// Checkboxes, switches, toggle buttons and single radio buttons.
import { operate } from '../act/click.js';
import { unlessGone } from '../errors.js';
import { refreshInternals } from '../locate/discover.js';
import { readChoices, type Control } from './field.js';

export const toggle: Control = {
  async set(action, field) {
    const target = { world: field.world, id: field.plan.id };
    const before = await toggle.read(action, field);
    if (before?.match === 'exact') return;
    await operate(action, target, 'Space');
    await action.page(field.world).awaitDrawn(target.id).catch(unlessGone);
    if (before?.values[0] === 'mixed' && (await toggle.read(action, field))?.match === 'different')
      await operate(action, target, 'Space');
  },
  async read(action, field) {
    await action.visit.wait(refreshInternals(field.world));
    return readChoices(action, field);
  },
};
