import { z } from 'zod';
import { withTargets } from '../../browser/locate/locator.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { Visit } from '../../browser/tab/visit.js';
import { invalidArguments } from '../../contract/errors.js';
import { browserFill } from '../browser/fill.js';
import { tabOf } from '../browser/locate.js';
import { tabArguments } from '../browser/shapes.js';
import { defineTool, toolInput } from '../tool.js';
import { passOn } from './extension.js';

export const browserSelect = defineTool({
  name: 'browser_select',
  description: 'Choose one option of a native select, by its exact label or value. browser_fill sets any kind of list.',
  input: toolInput({
    ref: z.string(),
    label: z.string().optional().describe("The option's text"),
    value: z.string().optional().describe("The option's value attribute"),
    ...tabArguments,
  }),
  output: browserFill.output.extend({ label: z.string(), value: z.string(), changed: z.boolean() }),
  kind: 'action',
  area: 'browser',
  listed: 'all',
  standsFor: ['browser_fill'],
  // The fill that it passes on is recorded.
  observed: false,
  async run({ ref, label, value, ...address }, context) {
    // Beside a label, an empty value is filler.
    if (label === undefined ? value === undefined : value) throw invalidArguments('Give label or value, and not both.');
    const tab = tabOf(context, address, [ref]);
    const { text, ...option } = await Visit.run(tab, context.call, (visit) =>
      withTargets(visit, [ref], ([{ world, id }]) =>
        visit.page(world).exactOption(id, label === undefined ? { value } : { label }),
      ),
    );
    const filled = await passOn(context, 'browser_fill', { ...address, fields: [{ ref, value: text }] });
    const target_id = bindingsOf(context.session).of(tab, address.target_id).id;
    return { ...(filled as z.input<typeof browserFill.output>), ...option, ref, tab_id: tab.id, target_id };
  },
  text: (result, render) => browserFill.text(result, render),
});
