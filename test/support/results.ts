// Assertions on what a tool answers, for pages and native windows alike.
import { expect } from 'vitest';
import type { Runtime } from '../../src/runtime/runtime.js';
import { renderResult } from '../../src/runtime/text-form.js';

// Target, frame and session ids; remote object ids; a download's GUID; the keys that CDP holds them under.
const CDP_ID =
  /\b[0-9A-F]{32}\b|-?\d{12,}\.\d+\.\d+|"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"|(backendNode|object|frame|target|node)Id|devtools\//;

/** Calls a tool, and holds its result to what the contract says of every result. */
export async function checkedCall(runtime: Runtime, tool: string, args: object = {}): Promise<any> {
  const result: any = await runtime.dispatch(tool, args);
  expect(JSON.stringify({ ...result, image: undefined }), 'a raw CDP id').not.toMatch(CDP_ID);
  expect(renderResult(tool, result).isWellFormed(), 'well-formed text').toBe(true);
  expect(result.error?.code, result.error?.message).not.toBe('internal_error');
  if (result.status !== 'ok') expect(result.error.hint, 'the next step').toBeTruthy();
  if (result.status === 'refused') expect(result.refusal).toEqual(result.error);
  return result;
}

/** The result, which must be `ok`. */
export function ok(result: any) {
  expect(result.status, JSON.stringify(result)).toBe('ok');
  return result;
}

/** The result, which must be `ok` and `confirmed`. */
export function confirmed(result: any) {
  expect(ok(result).effect, JSON.stringify(result)).toBe('confirmed');
  return result;
}

/** The error of a result that must be a refusal, with this code if one is given. */
export function refused(result: any, code?: string) {
  expect([result.status, result.error?.code], JSON.stringify(result)).toEqual(['refused', code ?? expect.any(String)]);
  return result.error;
}

/** The error of a result that must be a failure, with this code if one is given. */
export function failed(result: any, code?: string) {
  expect([result.status, result.error?.code], JSON.stringify(result)).toEqual(['failed', code ?? expect.any(String)]);
  return result.error;
}

type Name = string | RegExp;

/** The entries of a snapshot, or of `changes`, with this role (any if undefined) and exact name. */
export function entries(view: any, role?: string, name?: Name): any[] {
  const named = (text: string) => name === undefined || (name instanceof RegExp ? name.test(text) : text === name);
  return [...(view?.refs ?? []), ...(view?.content_refs ?? [])].filter(
    (entry) => (!role || entry.role === role) && named(entry.name ?? ''),
  );
}

/** The one entry with this role and name. */
export function entry(view: any, role?: string, name?: Name) {
  const found = entries(view, role, name);
  expect(found.length, `matches for ${role ?? 'any role'} ${name ?? ''} in:\n${view?.outline}\n`).toBe(1);
  return found[0];
}
