import { Progress } from '@mantine/core';
import type { ReactNode } from 'react';
import { common } from '../messages/common.js';
import { duration } from '../messages/language.js';
import { plainReason } from '../messages/reasons.js';
import { Pill, type Tone } from './parts.js';

export type RowStatus = keyof typeof common.status;

const STATUS_TONES: Record<RowStatus, Tone> = {
  done: 'good',
  failed: 'bad',
  pending: 'idle',
  working: 'accent',
  waiting: 'warn',
  skipped: 'idle',
  mismatch: 'warn',
  unknown: 'warn',
  incomplete: 'warn',
};

export function StatusPill({ status }: { status: RowStatus }): ReactNode {
  return <Pill tone={STATUS_TONES[status]}>{common.status[status]}</Pill>;
}

export function Reason({ text }: { text: string | undefined }): ReactNode {
  return text && <span className="reason">{plainReason(text)}</span>;
}

interface RunProgressProps {
  finished: number;
  total: number;
  leftMs?: number;
  children?: ReactNode;
}

export function RunProgress({ finished, total, leftMs, children }: RunProgressProps): ReactNode {
  return (
    <div className="progress">
      <Progress
        aria-label={common.progressLabel}
        value={total ? (100 * finished) / total : 0}
        size="md"
        radius="xl"
        transitionDuration={400}
      />
      <p>
        <b>{common.progress(finished, total)}</b>
        {children}
        {leftMs ? <span className="soft end">{common.timeLeft(duration(leftMs))}</span> : null}
      </p>
    </div>
  );
}
