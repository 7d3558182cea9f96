import { endSession } from './end-session.js';

export const sessionTools = [endSession] as const;
