// What the project says that it runs on.
import { readFileSync } from 'node:fs';
import { subset } from 'semver';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

const read = (file: string) => readFileSync(file, 'utf8');

test('each Node that engines allows is allowed by all that a user installs', () => {
  const { node } = JSON.parse(read('package.json')).engines;
  const packages = Object.entries<any>(JSON.parse(read('package-lock.json')).packages);
  const excluding = packages.filter(([, { dev, engines }]) => !dev && engines?.node && !subset(node, engines.node));
  expect(excluding.map(([name, { engines }]) => `${name} ${engines.node}`)).toEqual([]);
});

test('a quick test that starts Xvfb says that it is for Linux, so that the Windows and macOS jobs skip it', () => {
  const files = globSync('test/**/*.test.ts', { ignore: ['test/native/**', '**/node_modules/**'] });
  const startsXvfb = /\b(use|start)Desktop\(|useLinuxRig\(|useBrowser\(.*headless: false/;
  expect(files.filter((file) => startsXvfb.test(read(file)) && !read(file).includes("=== 'linux'"))).toEqual([]);
});
