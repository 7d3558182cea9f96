// An ESLint rule. Unlike the one in eslint-plugin-import, it counts imports of types too.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

function resolve(from, specifier) {
  const file = path.resolve(path.dirname(from), specifier.replace(/\.js$/, '.ts'));
  return existsSync(`${file}x`) ? `${file}x` : file;
}

const known = new Map();

function importsOf(file) {
  if (!known.has(file)) {
    const { importedFiles } = ts.preProcessFile(existsSync(file) ? readFileSync(file, 'utf8') : '');
    const own = importedFiles.filter(({ fileName }) => fileName.startsWith('.'));
    known.set(
      file,
      own.map(({ fileName }) => resolve(file, fileName)),
    );
  }
  return known.get(file);
}

/** The shortest chain of imports from one file to another, if there is one. */
function chain(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, sofar] of chains)
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...sofar, next]);
  return chains.get(to);
}

export default {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const check = ({ source }) => {
      const cycle = source?.value?.startsWith('.') && chain(resolve(context.filename, source.value), context.filename);
      const names = cycle && cycle.map((file) => path.relative(context.cwd, file));
      if (names) context.report({ node: source, message: `Import cycle: ${names.join(' → ')}.` });
    };
    return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check };
  },
};
