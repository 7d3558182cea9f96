import { batch } from './batch.js';
import { endSession } from './end-session.js';
import { getSession } from './get-session.js';
import { listSessions } from './list-sessions.js';
import { startSession } from './start-session.js';

export const sessionTools = [batch, startSession, endSession, getSession, listSessions] as const;
