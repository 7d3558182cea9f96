import { batch } from './batch.js';
import { endSession, getSession, listSessions, startSession } from './sessions.js';

export const sessionTools = [batch, startSession, endSession, getSession, listSessions] as const;
