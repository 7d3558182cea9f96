// The live picture, with the marks of the latest action and whatever the page has opened over it.
import { useDocumentVisibility } from '@mantine/hooks';
import { useEffect, useRef, useState, type CSSProperties, type ReactNode } from 'react';
import type { CallEntry } from '../../../session/activity.js';
import type { PersonInput, Popup } from '../../../session/live-view.js';
import type { SessionState } from '../../../watch/messages.js';
import { live } from '../messages/live.js';
import { Loading, EmptyState } from '../ui/parts.js';
import { useLive } from './connection.js';
import { captureInput } from './input.js';
import { FieldPopup, SiteDialog } from './overlays.js';

interface StageProps {
  label: string;
  /** Undefined once it has ended. Its last picture stays. */
  session: SessionState | undefined;
  view: SessionState['views'][number] | undefined;
  isFullSize: boolean;
  /** The call whose marks are shown, and whether the person asked for those. */
  marked: CallEntry | undefined;
  isPointedAt: boolean;
}

/** Moves the keyboard focus out of the tab, to the button that gives the tab back. */
const leave = (): void => [...document.querySelectorAll<HTMLElement>('[data-home]')].at(-1)?.focus();

export function Stage({ label, session, view, isFullSize, marked, isPointedAt }: StageProps): ReactNode {
  const { connection, link } = useLive();
  const send = (input: PersonInput): void => connection.send({ type: 'input', input });
  const viewport = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const [frame, setFrame] = useState<{ view?: string; width: number; height: number }>();
  const [popup, setPopup] = useState<Popup>();
  const wanted = useDocumentVisibility() === 'visible' ? view?.id : undefined;
  const hasPicture = frame !== undefined && (!session || frame.view === view?.id);
  const takesInput = session?.takesInput === true;
  const { width = 1_280, height = 800 } = frame ?? {};

  useEffect(() => {
    const draw = (picture: ImageBitmap, width: number, height: number): void => {
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: picture.width, height: picture.height });
      canvas.current.getContext('2d')?.drawImage(picture, 0, 0);
      setFrame((last) =>
        last && last.view === wanted && last.width === width && last.height === height
          ? last
          : { view: wanted, width, height },
      );
    };
    return connection.show(label, wanted, { draw, open: setPopup });
  }, [label, wanted, link]);

  useEffect(() => {
    if (!takesInput || !canvas.current || !keys.current || !viewport.current) return setPopup(undefined);
    return captureInput({
      canvas: canvas.current,
      keys: keys.current,
      viewport: viewport.current,
      width,
      height,
      send,
      leave,
    });
  }, [takesInput, width, height]);

  // A picture that is larger than its place follows the work.
  const latest = marked?.marks.at(-1);
  useEffect(() => {
    const box = viewport.current;
    if (isFullSize && latest && box) box.scrollTo(latest.x - box.clientWidth / 2, latest.y - box.clientHeight / 2);
  }, [isFullSize, latest?.x, latest?.y]);

  const backToTab = (input?: PersonInput): void => {
    if (input) send(input);
    setPopup(undefined);
    keys.current?.focus({ preventScroll: true });
  };
  const cornerOf = ({ x, y }: Popup): { x: number; y: number } => {
    const box = canvas.current?.getBoundingClientRect() ?? new DOMRect();
    return { x: box.left + (x * box.width) / width, y: box.top + (y * box.height) / height };
  };
  const veil = (): ReactNode => {
    if (view?.dialog)
      return <SiteDialog key={view.dialog.message} dialog={view.dialog} send={takesInput ? backToTab : undefined} />;
    if (session && hasPicture) return null;
    return (
      <div className="veil solid">
        {session ? (
          <Loading>{view ? live.noPicture : live.noTab}</Loading>
        ) : (
          <EmptyState title={live.ended} detail={live.endedDetail} />
        )}
      </div>
    );
  };
  const size = { '--width': `${width}px`, '--ratio': width / height } as CSSProperties;
  return (
    <div className={`stage ${takesInput ? 'yours' : ''}`}>
      <div
        ref={viewport}
        className={`viewport ${isFullSize ? 'full' : ''}`}
        role="group"
        aria-label={live.viewport}
        tabIndex={isFullSize ? 0 : undefined}
      >
        <div className={`screen ${hasPicture ? '' : 'blank'}`} style={size}>
          <canvas ref={canvas} role="img" aria-label={live.picture(view?.title ?? '')} />
          {hasPicture &&
            marked?.marks.map(({ x, y }, index) => (
              <span
                key={`${marked.id} ${index}`}
                className={`mark ${isPointedAt ? '' : 'fading'}`}
                style={{ left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` }}
              />
            ))}
        </div>
      </div>
      <textarea
        ref={keys}
        className="keys"
        aria-label={live.keyboard}
        hidden={!takesInput}
        spellCheck={false}
        autoCapitalize="off"
      />
      {veil()}
      {popup && (
        <FieldPopup
          popup={popup}
          corner={cornerOf(popup)}
          close={(choice) => backToTab(choice === undefined ? undefined : { kind: 'choice', choice })}
        />
      )}
    </div>
  );
}
