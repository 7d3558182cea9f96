// A form's fields hide its own members: with <input name="children">, form.children is that input. So the build
// renames each use of these members, here and in libraries, to an alias that this world alone has.
declare const ALIASED_MEMBERS: string[];

function addAliases(realm: typeof globalThis): void {
  const { Node, Element, CharacterData, Document, DocumentFragment, DOMTokenList, Range } = realm;
  for (const { prototype } of [Node, Element, CharacterData, Document, DocumentFragment, DOMTokenList, Range]) {
    for (const name of ALIASED_MEMBERS) {
      const member = Object.getOwnPropertyDescriptor(prototype, name);
      if (member) Object.defineProperty(prototype, `$${name}`, member);
    }
  }
}

addAliases(globalThis);

/** For code that reaches into the frames of its own origin, whose nodes have prototypes of their own. */
export function addAliasesInFrames(root: Document | ShadowRoot): void {
  for (const element of root.querySelectorAll('*')) {
    const framed = element.localName === 'iframe' ? (element as HTMLIFrameElement).contentDocument : null;
    // Not by `defaultView`, which may itself be an alias that the frame has yet to get.
    if (framed) addAliases((element as HTMLIFrameElement).contentWindow as Window & typeof globalThis);
    const inner = framed ?? element.shadowRoot;
    if (inner) addAliasesInFrames(inner);
  }
}
