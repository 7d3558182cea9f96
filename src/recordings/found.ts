import type { Arguments } from '../session/call.js';
import type { Turn } from './trajectory.js';

interface Found {
  argument: string;
  ref: string;
  role: string;
  name: string;
  context?: string;
  states: Record<string, unknown>;
}

/**
 * The turn with a ref beside each description, and what that ref stood for among its `elements`, as if the caller had
 * given refs. A description that has led to nothing gets an empty ref.
 */
export function withFound(turn: Turn): Turn {
  const found = (turn.result?.found ?? []) as Found[];
  const withRef = (holder: Arguments, key: string, refKey: string, argument = key): Arguments =>
    holder[key] === undefined
      ? holder
      : { ...holder, [refKey]: found.find((one) => one.argument === argument)?.ref ?? '' };
  const args = withRef(withRef(turn.arguments, 'find', 'ref'), 'destination', 'destination_ref');
  const fields = (args.fields as Arguments[] | undefined)?.map((field, index) =>
    withRef(field, 'find', 'ref', `fields[${index}]`),
  );
  const elements = found.map(({ ref, role, name, context, states }) => {
    const password = states.input_type === 'password' || undefined;
    return [ref, { role, name, context, password }] as const;
  });
  return {
    ...turn,
    arguments: { ...args, ...(fields && { fields }) },
    elements: { ...Object.fromEntries(elements), ...turn.elements },
  };
}
