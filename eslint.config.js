import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A folder may import from the rows below its own, and from no other.
const LAYERS = [
  ['cli'],
  ['demo', 'doctor'],
  ['server', 'flow'],
  ['library'],
  ['runtime'],
  ['tools'],
  ['record'],
  ['browser', 'native'],
  ['session'],
  ['contract'],
];

const layerRules = LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const banned = LAYERS.slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    // Nested folders may share a layer's name (tools/browser), so only paths that climb to src/ count.
    return [0, 1, 2, 3].map((nesting) => ({
      files: [`src/${folder}/${'*/'.repeat(nesting)}*.ts`],
      rules: {
        'no-restricted-imports': [
          'error',
          {
            patterns: [
              {
                regex: `^(\\.\\./){${nesting + 1}}(${['index\\.js', ...banned.map((name) => `${name}/`)].join('|')})`,
                message: `src/${folder} may import only from the layers below it: see docs/architecture.md.`,
              },
            ],
          },
        ],
      },
    }));
  }),
).flat();

export default tseslint.config(
  { ignores: ['dist', '.cache', '**/node_modules'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['**/*.jsx'],
    languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } },
    // The core rule does not count a use as a JSX tag.
    rules: { 'no-unused-vars': ['error', { varsIgnorePattern: '^[A-Z]' }] },
  },
  { files: ['**/*.ts'], ignores: ['src/**'], extends: [tseslint.configs.recommended] },
  // Tests go without type annotations.
  { files: ['test/**/*.ts'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  ...layerRules,
);
