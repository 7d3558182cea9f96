export const nativeTools = [] as const;
