// Groups of radio buttons or checkboxes that have no box of their own, so that their first member stands for them.

const groups = new WeakMap<Element, Element[]>();

export function noteGroup(first: Element, members: Element[]): void {
  groups.set(first, members);
}

/** Undefined once the page has replaced any of the members. */
export function notedMembersOf(first: Element): Element[] | undefined {
  const members = groups.get(first);
  return members?.every(({ isConnected }) => isConnected) ? members : undefined;
}
