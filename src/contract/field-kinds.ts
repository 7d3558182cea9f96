// The kinds of field. The controls decide which one an element is, and a fill reports it.

export const FIELD_KINDS = [
  'text',
  'boxes',
  'editor',
  'terminal',
  'value',
  'toggle',
  'group',
  'select',
  'choice',
  'slider',
  'date',
  'segments',
  'number',
  'phone',
  'tags',
  'transfer',
  'cell',
] as const;
export type FieldKind = (typeof FIELD_KINDS)[number];

/** For where no control has looked at the element, and only its role is known. Undefined if that is no field's. */
export function kindOfRole(role: string | undefined): FieldKind | undefined {
  switch (role) {
    case 'textbox':
    case 'searchbox':
      return 'text';
    case 'checkbox':
    case 'switch':
    case 'radio':
    case 'menuitemcheckbox':
      return 'toggle';
    case 'radiogroup':
      return 'group';
    case 'combobox':
    case 'listbox':
      return 'choice';
    case 'spinbutton':
      return 'number';
    case 'slider':
      return 'slider';
    default:
      return undefined;
  }
}
