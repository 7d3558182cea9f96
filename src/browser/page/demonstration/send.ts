import { CHANNEL, type PointingReport, type Report } from './reports.js';

const documentId = Math.random().toString(36).slice(2);
let count = 0;

export const newId = (): string => `${documentId}-${++count}`;

export function send(report: Report | PointingReport): void {
  (globalThis as unknown as Record<string, (json: string) => void>)[CHANNEL]?.(
    JSON.stringify({ ...report, frameUrl: self.origin }),
  );
}
