import { quote } from '../../contract/text.js';
import { described, type Description } from '../../contract/names.js';
import type { Step, StepOf } from './flow.js';
import { fieldsOf } from './tree.js';

function conditionTitle({ absent, any, within, ...rest }: StepOf<'if'>['argument'][number]): string {
  const words = Object.values(rest).join(' ');
  const parts = [words && quote(words), described({ within }), any?.map(conditionTitle).join(' or ')];
  return (absent ? 'no ' : '') + parts.filter(Boolean).join(' ');
}

/** A step in a few words, such as `click "Submit"`. */
export function stepTitle(step: Step): string {
  const { action, argument } = step;
  if (typeof argument === 'string') return `${action} ${argument}`;
  if (action === 'each') return action;
  if (action === 'read' && !argument.from) return `read ${quote(argument.text ?? argument.url ?? '')}`;
  if (action === 'menu') return `menu ${argument.join(' > ')}`;
  if (action === 'fill' || action === 'lines') {
    const names = fieldsOf(step).map((field) => field.name ?? described(field));
    return names.length > 3 ? `${action} ${names.length} fields` : `${action} ${names.join(', ')}`;
  }
  if (action === 'expect' || action === 'if') {
    return `${action} ${argument.map(conditionTitle).join(', ')}`;
  }
  const parts = argument as Partial<Record<'from' | 'to' | 'into', Description>> & Description & { key?: string };
  return `${action} ${parts.key ?? described(parts.from ?? parts.to ?? parts.into ?? parts)}`.trim();
}
