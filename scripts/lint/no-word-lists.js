// An ESLint rule: the words that pages and people use belong in the one table, where each has its translations.

/** A word in another script than Latin, or with an accent. Two letters with a dash between them are a range. */
const FOREIGN =
  /(?<!\p{L}-)(?:[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]+|\p{sc=Cyrillic}{2,}|[a-z]+[à-öø-ſ][a-z]*)(?!-\p{L})/u;
/** Roles, tags and the like have one spelling, so alternatives that ignore case are mostly what a person reads. */
const ALTERNATIVE = /(?<=^|[(|:]|\\b)[a-z][a-z' ?]{2,}(?=$|[)|(]|\\b)/gi;
/** A pattern for tags, class names, file extensions or a URL's parameters. */
const FOR_CODE = /<\(|\[-_|^\\\.\(|\)=/;
const FEWEST_ALTERNATIVES = 3;

export default {
  meta: {
    type: 'suggestion',
    messages: { words: 'Words such as "{{word}}" belong in src/language/words. Look them up with isWord or hasWord.' },
  },
  create(context) {
    const check = (node, text, ignoresCase) => {
      const alternatives = (ignoresCase && text.includes('|') && !FOR_CODE.test(text) && text.match(ALTERNATIVE)) || [];
      const word = FOREIGN.exec(text)?.[0] ?? (alternatives.length >= FEWEST_ALTERNATIVES && alternatives[0]);
      if (word) context.report({ node, messageId: 'words', data: { word } });
    };
    const ignoresCase = (node) =>
      context.sourceCode
        .getAncestors(node)
        .some(({ callee, arguments: given }) => callee?.name === 'RegExp' && given[1]?.value?.includes('i'));
    return {
      Literal(node) {
        if (node.regex) check(node, node.regex.pattern, node.regex.flags.includes('i'));
        else if (typeof node.value === 'string') check(node, node.value, ignoresCase(node));
      },
      TemplateElement: (node) => check(node, node.value.raw, ignoresCase(node)),
    };
  },
};
