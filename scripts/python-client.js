// Generates the Python client's types and methods from the OpenAPI document. --check only compares them.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pythonTools } from './python.js';
import { build, fail, ROOT, run } from './setup.js';

build();
const { TOOLS } = await import('../dist/runtime/registry.js');
const { openApi } = await import('../dist/server/openapi.js');

const HEADER = '# Generated from the OpenAPI document by `npm run python`. Do not edit.';
const work = path.join(ROOT, '.cache', 'python-client');
const pascal = (name) => name.replace(/(?:^|_)(\w)/g, (_, letter) => letter.toUpperCase());
const schemaIn = ({ content }) => content['application/json'].schema;

const { paths, components } = openApi(TOOLS);
const operations = Object.values(paths).map(({ post }) => ({
  name: post.operationId,
  description: post.description,
  input: schemaIn(post.requestBody),
  output: schemaIn(post.responses[200]).allOf[1],
}));

// Most tools give their results a few shared shapes, which `--reuse-model` writes once.
const $defs = Object.fromEntries([
  ['Outcome', components.schemas.Outcome],
  ...operations.flatMap(({ name, input, output }) => [
    [`${pascal(name)}Arguments`, { ...input, additionalProperties: undefined }],
    [`${pascal(name)}Result`, { allOf: [{ $ref: '#/$defs/Outcome' }, output] }],
  ]),
]);
mkdirSync(work, { recursive: true });
const [schemaFile, typesFile] = ['tools.json', 'types.py'].map((name) => path.join(work, name));
writeFileSync(schemaFile, JSON.stringify({ $defs }));
const flags = `--input-file-type jsonschema --output-model-type typing.TypedDict --target-python-version 3.10
  --enum-field-as-literal all --reuse-model --collapse-reuse-models --collapse-root-models --skip-root-model
  --no-use-closed-typed-dict --formatters builtin`.split(/\s+/);
const files = ['--input', schemaFile, '--output', typesFile, '--custom-file-header', HEADER];
if (!run(pythonTools()('datamodel-codegen'), [...flags, ...files])) fail('The types could not be generated.');

const method = ({ name, description }) => `
    def ${name}(self, **arguments: Unpack[types.${pascal(name)}Arguments]) -> types.${pascal(name)}Result:
        ${JSON.stringify(description)}
        return cast("types.${pascal(name)}Result", self.call("${name}", **arguments))
`;
const methods = `${HEADER}

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, cast

from typing_extensions import Unpack

from . import types


class Tools(ABC):
    @abstractmethod
    def call(self, tool: str, /, **arguments: object) -> dict[str, Any]: ...
${operations.map(method).join('')}`;

for (const [name, text] of Object.entries({ 'types.py': readFileSync(typesFile, 'utf8'), '_tools.py': methods })) {
  const file = path.join(ROOT, 'clients/python/src/sidehand', name);
  if (!process.argv.includes('--check')) writeFileSync(file, text);
  else if (readFileSync(file, 'utf8') !== text) fail(`${name} is out of date: run \`npm run python\`.`);
}
