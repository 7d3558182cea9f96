// Links that lead to one place.

/** Attributes by which a script makes two links to one address do different things. */
const BEHAVIOUR = /^(on|hx-|download$)|click|method|confirm|^data-(.*-)?id$/;

/** Equal for links that do the same. Undefined where the address is a mere placeholder for a script. */
export function destinationOf(link: Element): string | undefined {
  if (!(link instanceof HTMLAnchorElement) || link.protocol === 'javascript:') return undefined;
  const written = link.getAttribute('href')?.trim() ?? '';
  if (written === '' || (written.startsWith('#') && !/^#!?\/./.test(written))) return undefined;
  const behaviour = [...link.attributes].filter(({ name }) => BEHAVIOUR.test(name));
  return JSON.stringify([link.href, ...behaviour.map(({ name, value }) => `${name}=${value}`).sort()]);
}
