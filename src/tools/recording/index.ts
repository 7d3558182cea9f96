export const recordingTools = [] as const;
