export const browserTools = [] as const;
