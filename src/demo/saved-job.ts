// The demo's job in the app: the example flow and its rows, and one row more that has to be corrected in the inbox.
import { appendFile, cp } from 'node:fs/promises';
import path from 'node:path';
import { packageFile } from '../contract/package.js';

const WRONG_ROW = 'Hotel in Basel,Travel,2026-11-31,142.00,no,\n';

export async function copyDemoFiles(folder: string): Promise<{ flow: string; rows: string }> {
  for (const name of ['expenses.yaml', 'expenses.csv', 'receipts'])
    await cp(packageFile(`examples/${name}`), path.join(folder, name), { recursive: true });
  const rows = path.join(folder, 'expenses.csv');
  await appendFile(rows, WRONG_ROW);
  return { flow: path.join(folder, 'expenses.yaml'), rows };
}

let serving: Promise<{ url: string }> | undefined;

/** Until the process ends. */
export async function demoSite(): Promise<string> {
  serving ??= import('./site.js').then(({ startDemoSite }) => startDemoSite());
  return (await serving).url;
}
