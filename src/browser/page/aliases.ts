// A form's fields hide its own members: with <input name="children">, form.children is that input. So the build
// renames each use of these members, here and in libraries, to an alias that this world alone has.
declare const ALIASED_MEMBERS: string[];

for (const { prototype } of [Node, Element, CharacterData, Document, DocumentFragment, DOMTokenList, Range]) {
  for (const name of ALIASED_MEMBERS) {
    const member = Object.getOwnPropertyDescriptor(prototype, name);
    if (member) Object.defineProperty(prototype, `$${name}`, member);
  }
}

export {};
