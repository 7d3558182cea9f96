import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { whyNotAsNamed } from '../../src/browser/files/content-check.js';

const folder = mkdtempSync(path.join(os.tmpdir(), 'sidehand-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

const SIGN_IN = '<!doctype html><form><input type=password></form>';

async function check(name: string, content: string | Buffer, given?: string) {
  writeFileSync(path.join(folder, 'file'), content);
  return (await whyNotAsNamed(path.join(folder, 'file'), name, given))?.message;
}

test.each([
  ['a.pdf', '', 'nothing'],
  ['a.csv', '\r\n', 'nothing'],
  ['a.pdf', `\uFEFF<?xml version="1.0"?>\n<!-- a > b -->${SIGN_IN}`, 'sign-in'],
  ['a.pdf', '<script>location = "/"</script>', 'web page'],
  ['a.csv', '<br /><b>Fatal error</b>: out of memory', 'web page'],
  ['a.xls', SIGN_IN, 'sign-in'],
  ['a.xls', '<html><h1>Service unavailable</h1></html>', 'web page'],
  ['login.html', SIGN_IN, 'sign-in'],
  ['download', SIGN_IN, 'sign-in'],
  ['a.pdf', '{"url":"/later"}', '/later'],
  ['a.json', '{"success":false,"msg":"No access"}', 'No access'],
  ['a.zip', '<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>', 'AccessDenied'],
  ['a.xml', '<Error><Code>AccessDenied</Code></Error>', 'AccessDenied'],
  ['a.xlsx', 'Bitte anmelden', 'anmelden'],
  ['a.pdf', '401 Unauthorized', 'Unauthorized'],
  ['a.csv', '请先登录', '登录'],
  ['a.pdf', 'PK\x03\x04', 'an archive'],
  ['a.xlsx', '%PDF-1.7', 'a PDF'],
])('%s that holds %j fails', async (name, content, said) => {
  expect(await check(name, content)).toContain(said);
});

test.each([
  ['a.pdf', '%PDF-1.7'],
  ['a.pdf', '<b>Notice</b>: undefined index\n%PDF-1.4'],
  ['a.jpg', Buffer.from('89504e47', 'hex')],
  ['a.xlsx', Buffer.from('d0cf11e0a1b11ae1', 'hex')],
  ['a.xls', '<html><table><tr><td>1</table></html>'],
  ['a.xls', '<?xml version="1.0"?><Workbook></Workbook>'],
  ['a.csv', 'login,error\nada,none'],
  ['a.csv', '<5,low\n5,high'],
  ['a.csv', Buffer.from('\uFEFFa\tb', 'utf16le')],
  ['a.json', '[{"error":"none found"}]'],
  ['a.json', '{"name":"Ada","status":"active"}'],
  ['a.xml', '<form><title>Tax</title></form>'],
  ['a.txt', ''],
  ['a.log', 'error: disk full'],
  ['a.html', '<!doctype html><h1>Report</h1>'],
])('%s that holds %j is kept', async (name, content) => {
  expect(await check(name, content)).toBeUndefined();
});

test("the caller's name outranks the site's", async () => {
  expect(await check('report.html', '<html><h1>Wait</h1>', 'March.pdf')).toContain('"March.pdf"');
  expect(await check('login', SIGN_IN, 'copy.html')).toBeUndefined();
});
