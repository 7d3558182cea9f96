import { runFlowTool } from './run-flow.js';
import { runTask } from './run-task.js';
import { saveFlow } from './save-flow.js';

export const jobTools = [runFlowTool, saveFlow, runTask] as const;
export type JobTool = (typeof jobTools)[number];

declare module '../tools/registry.js' {
  interface HigherTools {
    jobs: JobTool;
  }
}
