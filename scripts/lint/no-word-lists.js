// An ESLint rule: the words that pages and people use belong in the one table, where each has its translations.
import { readdirSync, readFileSync } from 'node:fs';

const TABLE = new URL('../../src/language/words/', import.meta.url);
/** A word in another script than Latin, or with an accent. Two letters with a dash between them are a range. */
const FOREIGN =
  /(?<!\p{L}-)(?:[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]+|\p{sc=Cyrillic}{2,}|[a-z]+[à-öø-ſ][a-z]*)(?!-\p{L})/u;
const ALTERNATIVE = /(?<=^|[(|:^]|\\b)[a-z][a-z' ?]{2,}(?=$|[$)|(]|\\b)/gi;
/** A pattern for tags, class names, paths or a URL's parameters. */
const FOR_CODE = /<\(|\[-_|^\\[./]\(|\)=/;

const english = new Set(
  readdirSync(TABLE).flatMap((file) =>
    [...readFileSync(new URL(file, TABLE), 'utf8').matchAll(/\ben: ['"](.*?)['"],/g)].flatMap(([, words]) =>
      words.split('|'),
    ),
  ),
);

// These are a program's words as much as a person's.
for (const word of ['true', 'false']) english.delete(word);

/** Alternatives are prose if the pattern looks for whole words or phrases, or if the table has most of them. */
function firstOfList(pattern) {
  const words = (pattern.includes('|') && !FOR_CODE.test(pattern) && pattern.match(ALTERNATIVE)) || [];
  const known = words.filter((word) => english.has(word));
  const isProse = pattern.includes('\\b') || words.some((word) => word.includes(' '));
  return (isProse && words.length >= 3) || (known.length >= 2 && known.length * 2 >= words.length)
    ? words[0]
    : undefined;
}

export default {
  meta: {
    type: 'suggestion',
    messages: { words: 'Words such as "{{word}}" belong in src/language/words. Look them up with isWord or hasWord.' },
  },
  create(context) {
    // Roles, tags and keys have one spelling, so only a pattern that ignores case can be for what a person reads.
    const check = (node, text, ignoresCase) => {
      const word = FOREIGN.exec(text)?.[0] ?? (ignoresCase && firstOfList(text));
      if (word) context.report({ node, messageId: 'words', data: { word } });
    };
    const ignoresCase = (node) =>
      context.sourceCode
        .getAncestors(node)
        .some(
          ({ callee, arguments: given }) =>
            ['RegExp', 'lazyPattern'].includes(callee?.name) && given[1]?.value?.includes('i'),
        );
    return {
      Literal(node) {
        if (node.regex) check(node, node.regex.pattern, node.regex.flags.includes('i'));
        else if (typeof node.value === 'string') check(node, node.value, ignoresCase(node));
      },
      TemplateElement: (node) => check(node, node.value.raw, ignoresCase(node)),
    };
  },
};
