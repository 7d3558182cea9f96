// The frame around every screen, and which screen a link and a route lead to.
import { useEffect, useRef, type ReactNode } from 'react';
import type { WatchState } from '../../watch/messages.js';
import type { AppState } from '../api.js';
import { useAppState } from './api.js';
import { Home } from './home/home.js';
import { Inbox } from './inbox/inbox.js';
import { ActiveRun } from './job/active-run.js';
import { JobPage } from './job/job-page.js';
import { useLive, type Link } from './live/connection.js';
import { GuestPage, LivePage, RunCard } from './live/live-page.js';
import { Questions } from './live/requests.js';
import { common } from './messages/common.js';
import { count } from './messages/language.js';
import { href, useRoute } from './routes.js';
import { Teach } from './teach/teach.js';
import {
  IconBriefcase,
  IconCircleCheck,
  IconDeviceDesktop,
  IconInbox,
  IconPlugConnectedX,
  type Icon,
} from './ui/icons.js';
import { Loading, EmptyState, Page, Pill, type Tone } from './ui/parts.js';
import { ErrorBanner } from './ui/errors.js';

const LINK_TONES: Record<Link, Tone> = { connecting: 'idle', open: 'good', lost: 'bad', stopped: 'idle' };

const attentionIn = (app: AppState | undefined): number => app?.jobs.reduce((sum, job) => sum + job.attention, 0) ?? 0;
const askingIn = (state: WatchState | undefined): number =>
  state ? state.questions.length + state.sessions.filter(({ request }) => request).length : 0;

function Navigation({ app, state }: { app: AppState | undefined; state: WatchState }): ReactNode {
  const [section] = useRoute();
  const current = section === 'inbox' || section === 'live' ? section : '';
  const item = (to: string, Picture: Icon, label: string, waiting = 0): ReactNode => (
    <a href={href(to)} aria-current={to === current ? 'page' : undefined}>
      <Picture size={19} stroke={1.7} aria-hidden />
      {label}
      {waiting > 0 && <span className="tally">{count(waiting)}</span>}
    </a>
  );
  return (
    <nav aria-label={common.sections}>
      {item('', IconBriefcase, common.jobs)}
      {item('inbox', IconInbox, common.inbox, attentionIn(app))}
      {item('live', IconDeviceDesktop, common.live, askingIn(state))}
    </nav>
  );
}

function Screen({ app, state }: { app: AppState; state: WatchState }): ReactNode {
  const [section, id, tab] = useRoute();
  switch (section) {
    case 'teach':
      return <Teach app={app} />;
    case 'inbox':
      return <Inbox key={id} jobs={app.jobs} only={id} />;
    case 'job':
      return <JobPage key={id} app={app} id={id} tab={tab} />;
    case 'live':
      return (
        <LivePage
          state={state}
          jobs={app.jobs.flatMap((job) =>
            job.running ? <ActiveRun key={job.running.id} job={job} run={job.running} title={job.name} /> : [],
          )}
        />
      );
    default:
      return <Home app={app} />;
  }
}

/** The page of `run --watch` stays open after its process has ended, and shows how the run went. */
function Ended({ link, state }: { link: Link; state: WatchState | undefined }): ReactNode {
  if (link === 'lost')
    return <EmptyState icon={IconPlugConnectedX} tone="bad" title={common.link.lost} detail={common.lostDetail} />;
  const runs = state?.runs.filter(({ ending }) => ending !== undefined) ?? [];
  if (!state || state.hasJobs || runs.length === 0)
    return <EmptyState icon={IconCircleCheck} title={common.stopped} detail={common.stoppedDetail} />;
  return (
    <Page title={common.runEnded} detail={common.stoppedDetail}>
      {runs.map((run) => (
        <RunCard key={run.startedAt} run={run} state={state} />
      ))}
    </Page>
  );
}

export function Shell(): ReactNode {
  const { link, state } = useLive();
  const isOpen = link === 'open';
  const { data: app, error } = useAppState(isOpen && state?.hasJobs === true);
  const route = useRoute();
  const title = isOpen && askingIn(state) + attentionIn(app) > 0 ? `● ${common.needsYou} – Sidehand` : 'Sidehand';
  // On Back, Chrome shows the title that the history entry had, until the document's title next changes.
  useEffect(() => {
    document.title = '';
    document.title = title;
  }, [title, route.join('/')]);

  // Following a link removes it from the page, and the keyboard focus with it. Move the focus to the new screen.
  const main = useRef<HTMLElement>(null);
  const screen = route.slice(0, 2).join('/');
  const shown = useRef(screen);
  useEffect(() => {
    if (shown.current === screen) return;
    shown.current = screen;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [screen]);

  const content = (state: WatchState): ReactNode => {
    if (state.role === 'guest') return <GuestPage state={state} />;
    if (!state.hasJobs) return <LivePage state={state} />;
    if (app) return <Screen app={app} state={state} />;
    return error ? <ErrorBanner error={error} /> : <Loading />;
  };
  return (
    <div className={`shell ${state?.hasJobs ? 'with-sidebar' : ''}`}>
      <header className="sidebar">
        <p className="brand">
          <svg viewBox="0 0 24 24" aria-hidden>
            <rect width="24" height="24" rx="6" />
            <path d="M7 6l11 5-5 2-2 5z" />
          </svg>
          Sidehand
        </p>
        {state?.hasJobs && isOpen && <Navigation app={app} state={state} />}
        <span className="link" role="status">
          <Pill tone={LINK_TONES[link]}>{common.link[link]}</Pill>
        </span>
      </header>
      <main ref={main} tabIndex={-1}>
        <Questions />
        {link === 'connecting' ? (
          <Loading>{common.link.connecting}</Loading>
        ) : (
          !isOpen && <Ended link={link} state={state} />
        )}
        {/* It stays while the link is lost, with whatever was being typed. */}
        {state && link !== 'stopped' && <div hidden={!isOpen}>{content(state)}</div>}
      </main>
    </div>
  );
}
