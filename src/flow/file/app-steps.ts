// Which steps go in an app, and which on a page.
import { namesIn } from '../check/shape.js';
import type { Mistake, Step } from './flow.js';
import type { StageSteps } from './stages.js';
import { allSteps, fieldsOf } from './tree.js';

const IN_APP: Step['action'][] = [
  'fill',
  'type',
  'click',
  'double_click',
  'press',
  'menu',
  'read',
  'copy',
  'paste',
  'expect',
  'if',
  'each',
  'fail',
];

function hasKey(value: unknown, key: string): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    (key in value || Object.values(value).some((part) => hasKey(part, key)))
  );
}

function mistakeInApp(step: Step): string | undefined {
  const { action, argument, rejected } = step;
  if (!IN_APP.includes(action)) return `${action} is for a page. In an app, the steps are: ${IN_APP.join(', ')}.`;
  if (step.dialog) return "An app's dialog is a window like any other: give the click on its button a step of its own.";
  const values = fieldsOf(step).map(({ value }) => value);
  if (values.some(Array.isArray)) return 'A field in an app takes one value.';
  if (values.some((value) => typeof value === 'object'))
    return 'A secret goes only to its own site. Sign in to the app before the run.';
  if (step.action === 'read' && step.argument.url) return 'An app has no URL. Use from or text.';
  const isTest = action === 'expect' || action === 'if';
  return isTest && hasKey([argument, rejected], 'url_contains') ? 'An app has no URL. Use title_contains.' : undefined;
}

export function stageMistakes(stages: StageSteps[]): Mistake[] {
  const mistakes: Mistake[] = [];
  let hasCopied = false;
  for (const { opening, steps } of stages) {
    const isApp = opening?.action === 'app';
    if (isApp && namesIn(opening.argument).length > 0)
      mistakes.push({ line: opening.line, message: 'An app is opened once for all rows, so it cannot use a column.' });
    for (const step of allSteps(steps)) {
      const { action, line } = step;
      hasCopied ||= action === 'copy';
      const message = isApp
        ? mistakeInApp(step)
        : action === 'menu' && 'menu is for an app. On a page, click each item.';
      if (message) mistakes.push({ line, message });
      if (action === 'paste' && !hasCopied) mistakes.push({ line, message: 'paste needs a copy before it.' });
    }
  }
  return mistakes;
}
