/** How the last reported walk found each element. It tells when a change of style has revealed or hidden one. */
export const lastSeen = new WeakMap<Element, 'hidden' | 'shown'>();
