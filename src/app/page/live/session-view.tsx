// One browser: its live tab, and the buttons with which a person pauses it, takes it over and gives it back.
import { ActionIcon, Button } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { Driver } from '../../../session/control.js';
import type { SessionState, WatchState } from '../../../watch/messages.js';
import { common } from '../messages/common.js';
import { live } from '../messages/live.js';
import { IconArrowLeft, IconRefresh, IconZoomIn, IconZoomOut, type Icon } from '../ui/icons.js';
import { Chips, Pill, type Tone } from '../ui/parts.js';
import { Calls } from './calls.js';
import { useLive } from './connection.js';
import { HandOver } from './requests.js';
import { Stage } from './stage.js';

/** An older mark may be of a page that has gone, so it shows only on request. */
const RECENT_MS = 5_000;
const DRIVER_TONES: Record<Driver, Tone> = { agent: 'good', paused: 'idle', person: 'accent' };

export function DriverPill({ state, session }: { state: WatchState; session: SessionState }): ReactNode {
  const { label, driver, request } = session;
  const isAsking = request !== undefined || state.questions.some(({ session }) => session === label);
  if (isAsking && driver !== 'person') return <Pill tone="warn">{common.needsYou}</Pill>;
  return <Pill tone={DRIVER_TONES[driver]}>{live.driver[driver]}</Pill>;
}

function DriverButtons({ session: { label, driver, views } }: { session: SessionState }): ReactNode {
  const { connection } = useLive();
  const drive = (to: Driver) => (): void => connection.send({ type: 'drive', session: label, driver: to });
  const isMine = driver === 'person';
  return (
    <div className="actions">
      {!isMine && (
        <Button size="xs" variant="default" onClick={drive(driver === 'paused' ? 'agent' : 'paused')}>
          {driver === 'paused' ? live.resume : live.pause}
        </Button>
      )}
      <Button
        size="xs"
        variant={isMine ? 'filled' : 'default'}
        data-home
        disabled={!isMine && views.length === 0}
        onClick={drive(isMine ? 'agent' : 'person')}
      >
        {isMine ? live.giveBack : live.takeOver}
      </Button>
    </div>
  );
}

type ToolButtonProps = { icon: Icon; label: string; disabled?: boolean; onClick: () => void };

function ToolButton({ icon: Picture, label, ...rest }: ToolButtonProps): ReactNode {
  return (
    <ActionIcon variant="subtle" color="gray" aria-label={label} title={label} {...rest}>
      <Picture size={17} aria-hidden />
    </ActionIcon>
  );
}

/** The view that the person chose, else the one where the work is. A popup that they open themselves becomes their choice. */
function useView(session: SessionState | undefined): [SessionState['views'][number] | undefined, (id: string) => void] {
  const { views = [], activeView, takesInput } = session ?? {};
  const [chosen, choose] = useState<string>();
  const known = useRef(views);
  useEffect(() => {
    const opened = views.find(({ id }) => !known.current.some((old) => old.id === id));
    known.current = views;
    if (opened && takesInput) choose(opened.id);
  }, [views, takesInput]);
  useEffect(() => {
    if (!takesInput) choose(undefined);
  }, [takesInput]);
  return [views.find(({ id }) => id === chosen) ?? views.find(({ id }) => id === activeView) ?? views.at(-1), choose];
}

/** Give it the label as its key. */
export function SessionView({ label }: { label: string }): ReactNode {
  const { state, connection } = useLive();
  const session = state?.sessions.find((one) => one.label === label);
  const [view, chooseView] = useView(session);
  const [pointedAt, point] = useState<number>();
  // In a narrow window the whole page would be too small to read.
  const isNarrow = useMediaQuery('(max-width: 700px)', false, { getInitialValueInEffect: false });
  const [zoomed, zoom] = useState<boolean>();
  const isFullSize = zoomed ?? isNarrow;
  if (!state) return null;

  const calls = state.calls.filter((call) => call.session === label);
  const marked = calls.filter((call) => call.view === view?.id && call.marks.length > 0);
  const pointed = marked.find(({ id }) => id === pointedAt);
  const recent = marked.find(({ startedAt, outcome }) => Date.now() - startedAt - (outcome?.ms ?? 0) < RECENT_MS);
  const tabs = session?.views.map(({ id, title, url }) => ({ value: id, label: title || url })) ?? [];
  const go = (to: 'back' | 'reload') => (): void => connection.send({ type: 'input', input: { kind: 'history', to } });
  return (
    <>
      {session && <HandOver session={session} />}
      <section className="card flush browser" aria-label={common.live}>
        {session && (
          <header>
            <h2 className="grow clipped">{view?.title || view?.url || live.noTab}</h2>
            <span role="status">
              <DriverPill state={state} session={session} />
            </span>
            {state.role === 'owner' && !session.request && <DriverButtons session={session} />}
          </header>
        )}
        {tabs.length > 1 && <Chips label={live.tabs} options={tabs} chosen={view?.id} onChoose={chooseView} />}
        {view && (
          <div className="address">
            {view.url !== undefined && (
              <>
                <ToolButton
                  icon={IconArrowLeft}
                  label={live.back}
                  disabled={!session?.takesInput}
                  onClick={go('back')}
                />
                <ToolButton
                  icon={IconRefresh}
                  label={common.reload}
                  disabled={!session?.takesInput}
                  onClick={go('reload')}
                />
              </>
            )}
            <span className="grow clipped soft" title={view.url}>
              {view.url}
            </span>
            <ToolButton
              icon={isFullSize ? IconZoomOut : IconZoomIn}
              label={isFullSize ? live.zoomOut : live.zoomIn}
              onClick={() => zoom(!isFullSize)}
            />
          </div>
        )}
        <Stage
          label={label}
          session={session}
          view={view}
          isFullSize={isFullSize}
          marked={pointed ?? recent}
          isPointedAt={pointed !== undefined}
        />
        {session && <p className="soft small hint">{live.hint[session.takesInput ? 'yours' : session.driver]}</p>}
        {state.role === 'owner' && <Calls calls={calls} onPoint={point} />}
      </section>
    </>
  );
}
