// Every tool: the basic ones, and the jobs that are made of them.
import { jobTools } from '../flow-tools/index.js';
import { ALIASES, refusedTools } from '../tools/compat/index.js';
import { BASIC_TOOLS } from '../tools/registry.js';
import type { Tool } from '../tools/tool.js';

export const TOOLS: readonly Tool[] = [...BASIC_TOOLS, ...(jobTools as readonly unknown[] as readonly Tool[])];

export function findTool(name: string): Tool | undefined {
  return (
    TOOLS.find((tool) => tool.name === (ALIASES.get(name) ?? name)) ?? refusedTools.find((tool) => tool.name === name)
  );
}
