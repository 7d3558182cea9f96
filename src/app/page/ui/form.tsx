import type { ReactNode } from 'react';
import { job } from '../messages/job.js';
import { IconCheck } from './icons.js';

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }): ReactNode {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        // React bubbles events through portals, so a form in a modal would also submit the form that opened it.
        event.stopPropagation();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** Beside a button, once it has worked. */
export function Succeeded({ when, children = job.saved }: { when: boolean; children?: string }): ReactNode {
  return (
    <span className="toned good" role="status">
      {when && (
        <>
          <IconCheck size={16} aria-hidden /> {children}
        </>
      )}
    </span>
  );
}
