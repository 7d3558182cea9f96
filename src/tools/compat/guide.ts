import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { invalidArguments } from '../../contract/errors.js';
import { packageFile } from '../../contract/package.js';
import { cut, quote } from '../../contract/text.js';
import { defineTool, toolInput } from '../tool.js';

/** Cua Driver's topics, with what holds for Sidehand. */
const TOPICS: Record<string, { summary: string } & ({ file: string } | { text: string })> = {
  overview: { summary: 'the loop, and what a result means', file: 'skills/sidehand/SKILL.md' },
  drag: {
    summary: 'dragging in pages and windows',
    text: 'In a page, use browser_pointer with action "drag", and refs or names for both ends. In a window, take a screenshot and give drag its pixels. If that is refused with background_unavailable, give delivery_mode "foreground".',
  },
  browser: { summary: 'the page tools', file: 'BROWSER.md' },
  permissions: {
    summary: 'what the system must allow',
    text: 'The page tools need no permission. On macOS the native tools need Accessibility and Screen Recording, for the app that starts Sidehand. On Linux they need X11 and a session bus. health_report names what is missing, with its remedy.',
  },
  batching: {
    summary: 'several actions in one call',
    text: 'batch runs any tools in order, and stops at the first that is not ok. run_steps does so for native actions, and finds controls by role and name. For a loop over rows or a branch, write a flow and call run_flow. No tool runs scripts.',
  },
  menus: {
    summary: 'menu bars',
    text: 'Give invoke_menu the window and the path of labels, such as ["File", "Save"]. For a context menu, call right_click and then click an item of the menu that its result shows.',
  },
};

export const getGuide = defineTool({
  name: 'get_guide',
  description: 'Guidance on a topic, or the list of topics.',
  input: toolInput({ topic: z.string().optional().describe(Object.keys(TOPICS).join(', ')) }),
  output: z.object({
    topics: z.array(z.object({ name: z.string(), summary: z.string() })).optional(),
    topic: z.string().optional(),
    text: z.string().optional(),
  }),
  kind: 'read',
  area: 'session',
  listed: 'all',
  async run({ topic }) {
    if (topic === undefined)
      return { topics: Object.entries(TOPICS).map(([name, { summary }]) => ({ name, summary })) };
    const guide = Object.hasOwn(TOPICS, topic) ? TOPICS[topic] : undefined;
    if (!guide)
      throw invalidArguments(
        `There is no topic ${quote(cut(topic, 80))}.`,
        `There are: ${Object.keys(TOPICS).join(', ')}.`,
      );
    return { topic, text: 'file' in guide ? await readFile(packageFile(guide.file), 'utf8') : guide.text };
  },
  text: ({ topics = [], text }) => [text, ...topics.map(({ name, summary }) => `${name}: ${summary}`)],
});
