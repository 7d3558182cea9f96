// Ways to give the app a file: dropped, or chosen in the browser's own dialog.
import { Button, FileButton, type ButtonProps } from '@mantine/core';
import { useRef, useState, type DragEvent, type HTMLAttributes, type ReactNode } from 'react';
import { run } from '../messages/run.js';
import { IconFileSpreadsheet } from './icons.js';
import { Tile } from './parts.js';

export const SPREADSHEETS = '.xlsx,.xlsm,.csv,.tsv,.txt,.json,.jsonl';

type OnFile = (file: File) => void;

/** Attributes for an element that takes a dropped file. It has `data-over` while one is held over it. */
export function useDrop(onFile: OnFile | undefined): HTMLAttributes<HTMLElement> & { 'data-over'?: true } {
  const [isOver, setOver] = useState(false);
  if (!onFile) return {};
  return {
    'data-over': isOver || undefined,
    onDragOver: ({ dataTransfer }) => setOver(dataTransfer.types.includes('Files')),
    onDragLeave: () => setOver(false),
    onDrop: ({ dataTransfer: { files } }: DragEvent) => {
      setOver(false);
      if (files[0]) onFile(files[0]);
    },
  };
}

type ChooseFileProps = ButtonProps & { onFile: OnFile; accept?: string };

export function ChooseFile({ onFile, accept, ...button }: ChooseFileProps): ReactNode {
  const reset = useRef<() => void>(null);
  const take = (file: File | null): void => {
    if (file) onFile(file);
    // The same file may be chosen again, once it has been corrected.
    reset.current?.();
  };
  return (
    <FileButton onChange={take} accept={accept} resetRef={reset}>
      {(opening) => <Button variant="default" {...opening} {...button} />}
    </FileButton>
  );
}

/** Looks like a drop target, but handles no drop: an element around it does, with `useDrop`. */
export function DropZone({ onFile, chosen }: { onFile: OnFile; chosen?: string }): ReactNode {
  return (
    <div className={`drop-zone ${chosen ? 'filled' : ''}`}>
      <Tile icon={IconFileSpreadsheet} tone={chosen ? 'good' : 'accent'} isLarge />
      <div>
        <p className="strong">{chosen ?? run.drop}</p>
        {!chosen && <p className="soft small">{run.dropDetail}</p>}
      </div>
      <ChooseFile onFile={onFile} accept={SPREADSHEETS}>
        {chosen ? run.otherFile : run.chooseFile}
      </ChooseFile>
    </div>
  );
}
