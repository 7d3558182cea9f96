const MB = 1024 * 1024;

export const LIMITS = {
  callMs: 10_000,
  /** A launch, a navigation or a download. */
  longCallMs: 30_000,
  maxCallMs: 600_000,
  resultChars: 10_000,
  nodes: 300,
  maxNodes: 5_000,
  imageSidePx: 2_000,
  textBytes: 4 * MB,
  fields: 200,
  batchSteps: 100,
  files: 32,
  filesInFolder: 5_000,
  predicates: 8,
  httpBodyBytes: 8 * MB,
  sessions: 64,
  idleMs: 300_000,
} as const;
