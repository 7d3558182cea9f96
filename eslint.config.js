import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import noImportCycle from './scripts/lint/no-import-cycle.js';
import noWordLists from './scripts/lint/no-word-lists.js';

// A folder may import from the rows below its own, and from no other.
const LAYERS = [
  ['cli'],
  ['demo', 'doctor'],
  ['server'],
  ['app'],
  ['jobs'],
  ['runtime'],
  ['flow-tools'],
  ['teach'],
  ['flow'],
  ['library'],
  ['tools'],
  ['documents'],
  ['recordings', 'watch'],
  ['browser', 'native'],
  ['session'],
  ['contract'],
  ['language'],
];

// The same within src/browser. The files at its top are its entry points, but for errors.ts and timing.ts.
const ENGINE_LAYERS = [
  ['remote', 'own'],
  ['launch'],
  ['controls'],
  ['act'],
  ['observe'],
  ['files', 'desktop'],
  ['locate'],
  ['tab'],
  ['requests'],
  ['page', 'protocol'],
];
const PAGE_LAYERS = [['controls'], ['act'], ['observe'], ['locate'], ['dom']];
const TEACH_LAYERS = [['lesson'], ['repair', 'demonstration'], ['task'], ['draft', 'model']];

const ORDERS = {
  src: { layers: LAYERS, entryPoints: ['index', 'sidehand'] },
  'src/browser': { layers: ENGINE_LAYERS, entryPoints: ['prepare', 'bind', 'clipboard'] },
  'src/browser/page': { layers: PAGE_LAYERS, entryPoints: ['api', 'main'] },
  'src/teach': { layers: TEACH_LAYERS, entryPoints: [] },
};

/** What a file may not import: one pattern for each order that it is under. `folder` holds it, `nesting` deep. */
function bannedFrom(folder, nesting) {
  return Object.entries(ORDERS).flatMap(([root, { layers, entryPoints }]) => {
    if (!folder.startsWith(`${root}/`)) return [];
    const [own, ...inner] = folder.slice(root.length + 1).split('/');
    const rows = layers.slice(0, layers.findIndex((row) => row.includes(own)) + 1);
    const folders = rows.flat().filter((name) => name !== own);
    const banned = [...entryPoints.map((name) => `${name}\\.js`), ...folders.map((name) => `${name}/`)];
    if (banned.length === 0) return [];
    return {
      // Nested folders may share a layer's name (tools/browser), so only paths that climb to the root count.
      regex: `^(\\.\\./){${inner.length + nesting + 1}}(${banned.join('|')})`,
      message: `${root}/${own} may import only from the layers below it: see docs/architecture.md.`,
    };
  });
}

// For a file under several orders the last rule holds, which is that of the innermost.
const layerRules = Object.entries(ORDERS).flatMap(([root, { layers }]) =>
  layers.flat().flatMap((name) =>
    [0, 1, 2, 3].map((nesting) => ({
      files: [`${root}/${name}/${'*/'.repeat(nesting)}*.{ts,tsx}`],
      rules: { 'no-restricted-imports': ['error', { patterns: bannedFrom(`${root}/${name}`, nesting) }] },
    })),
  ),
);

const CDP_NAME = '/^[A-Z]\\w+\\.[a-z]\\w+$/';
const PROTOCOL_ONLY = 'Only src/browser/protocol speaks CDP: add a function there.';

export default tseslint.config(
  { ignores: ['dist', '.cache', '**/node_modules'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['**/*.jsx'],
    languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } },
    // The core rule does not count a use as a JSX tag.
    rules: { 'no-unused-vars': ['error', { varsIgnorePattern: '^[A-Z]', argsIgnorePattern: '^[A-Z]' }] },
  },
  { files: ['**/*.ts'], ignores: ['src/**'], extends: [tseslint.configs.recommended] },
  // Tests go without type annotations.
  { files: ['test/**/*.ts'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  // A key that is taken out of an object is used by being left out.
  { files: ['**/*.{ts,tsx}'], rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  ...layerRules,
  {
    files: ['src/**/*.{ts,tsx}'],
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle, 'no-word-lists': noWordLists } } },
    rules: { 'local/no-import-cycle': 'error' },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['src/language/**', 'src/app/page/messages/**', 'src/teach/demonstration/bar/texts.ts'],
    rules: { 'local/no-word-lists': 'error' },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['src/browser/protocol/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: `CallExpression[callee.property.name=/^(send|post|on)$/] > Literal[value=${CDP_NAME}]`,
          message: PROTOCOL_ONLY,
        },
        { selector: 'ImportDeclaration[source.value=/^devtools-protocol/]', message: PROTOCOL_ONLY },
      ],
    },
  },
);
