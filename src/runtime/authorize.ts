import { invalidArguments, SidehandError } from '../contract/errors.js';
import { mapStrings } from '../contract/text.js';
import type { Arguments } from '../session/call.js';
import { deniedByManifest, type Policy, type ProfileChoice } from '../session/policy.js';
import { findTool, TOOLS } from './registry.js';
import type { Tool } from '../tools/tool.js';

/** Native input bypasses a limit on origins: it could type any address into any browser. */
function isNativeInput(tool: Tool): boolean {
  return tool.area === 'native' && tool.kind !== 'read';
}

function listsOrigins(policy: Policy): boolean {
  return policy.manifest?.resources.browser?.origins !== undefined;
}

/** Validates the manifest's lists of tools. The policy cannot, as it is in a layer below the tools. */
export function checkManifestTools(policy: Policy): void {
  const { allow, deny } = policy.manifest ?? {};
  const unknown = deny?.tools.filter((name) => !findTool(name)) ?? [];
  if (unknown.length > 0) {
    throw invalidArguments(`deny.tools names no such tool: ${unknown.join(', ')}.`, 'See sidehand list-tools.');
  }
  const native = TOOLS.filter((tool) => isNativeInput(tool) && allow?.tools.includes(tool.name));
  if (native.length > 0 && listsOrigins(policy)) {
    throw invalidArguments(
      `A manifest that limits origins cannot also allow native input: ${native.map(({ name }) => name).join(', ')}.`,
      'Take those out of allow.tools, as they could reach any site.',
    );
  }
}

export function allowsTool(policy: Policy, tool: Tool): boolean {
  const { allow, deny } = policy.manifest ?? {};
  const { name, standsFor } = tool;
  const isDenied = [name, ...(standsFor ?? [])].some((one) => deny?.tools.includes(one));
  if (isDenied || (isNativeInput(tool) && listsOrigins(policy))) return false;
  return !allow || allow.tools.includes(name) || standsFor?.every((one) => allow.tools.includes(one)) === true;
}

export function authorizeTool(policy: Policy, tool: Tool): void {
  if (!allowsTool(policy, tool)) throw deniedByManifest(`the tool ${tool.name}`, 'allow.tools');
  const { endedBy } = policy.lifetime;
  if (endedBy && tool.name !== 'end_session') {
    throw new SidehandError(
      'policy_denied',
      `The capability manifest has expired (${endedBy}).`,
      'Ask the person to start Sidehand again.',
    );
  }
}

/** The arguments, with their paths checked, real and absolute. */
export function authorizeArguments(policy: Policy, tool: Tool, args: Arguments, cwd?: string): Arguments {
  // Attaching is checked where it happens, with its grant.
  if (tool.name === 'browser_prepare' && !args.strategy && !policy.usesOwnBrowser(args)) {
    policy.requireProfile({ mode: 'isolated_new', ...(args.profile as Partial<ProfileChoice> | undefined) });
  }
  const checked = { ...args };
  for (const [key, access] of Object.entries(tool.paths ?? {})) {
    if (key in args) checked[key] = mapStrings(args[key], (file) => policy.paths.resolve(file, access, cwd));
  }
  return checked;
}
