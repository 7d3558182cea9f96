// A group of radio buttons, checkboxes or toggle buttons, set by the labels of those that are to be on.
import { operate } from '../act/click.js';
import { unlessGone } from '../errors.js';
import { refreshInternals } from '../locate/discover.js';
import type { Control } from './field.js';
import { toggle } from './toggle.js';

export const group: Control = {
  async set(action, { world, plan }) {
    const pressed: number[] = [];
    for (;;) {
      await action.visit.wait(refreshInternals(world));
      const id = await action.page(world).nextToToggle(plan.id, plan.parts, pressed);
      if (id === undefined) return;
      pressed.push(id);
      await operate(action, { world, id }, 'Space');
      await action.page(world).awaitDrawn(id).catch(unlessGone);
    }
  },
  read: (action, field) => toggle.read(action, field),
};
