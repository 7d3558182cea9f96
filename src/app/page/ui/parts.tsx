// The few shapes that every screen is made of.
import { Loader } from '@mantine/core';
import { useId, type ReactNode } from 'react';
import { common } from '../messages/common.js';
import { IconAlertTriangle, IconArrowLeft, IconCircleCheck, IconInfoCircle, type Icon } from './icons.js';

export type Tone = 'good' | 'bad' | 'warn' | 'idle' | 'accent';

interface Headed {
  title: ReactNode;
  detail?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({
  title,
  detail,
  actions,
  back,
  children,
}: Headed & { back?: { href: string; label: string } }): ReactNode {
  return (
    <div className="page">
      <header className="page-head">
        <div>
          {back && (
            <a className="back" href={back.href}>
              <IconArrowLeft size={15} aria-hidden /> {back.label}
            </a>
          )}
          <h1>{title}</h1>
          {detail && <div className="soft">{detail}</div>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, detail, actions, label, children }: Partial<Headed> & { label?: string }): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-label={label} aria-labelledby={title && !label ? id : undefined}>
      {title && (
        <header className="card-head">
          <div>
            <h2 id={id}>{title}</h2>
            {detail && <div className="soft">{detail}</div>}
          </div>
          {actions && <div className="actions">{actions}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

/** Stands where there is nothing to show, and says why. */
export function Notice({
  icon: Picture,
  tone = 'idle',
  title,
  detail,
  actions,
}: Headed & { icon?: Icon; tone?: Tone }): ReactNode {
  return (
    <div className="notice">
      {Picture && (
        <span className={`tile large ${tone}`}>
          <Picture size={26} stroke={1.6} aria-hidden />
        </span>
      )}
      <h2>{title}</h2>
      {detail && <p className="soft">{detail}</p>}
      {actions && <div className="actions">{actions}</div>}
    </div>
  );
}

export function Busy({ children = common.loading }: { children?: ReactNode }): ReactNode {
  return (
    <div className="notice busy" role="status">
      <Loader size="sm" aria-hidden />
      <p className="soft">{children}</p>
    </div>
  );
}

export function Pill({ tone, isLive, children }: { tone: Tone; isLive?: boolean; children: ReactNode }): ReactNode {
  return <span className={`pill ${tone} ${isLive ? 'pulsing' : ''}`}>{children}</span>;
}

const BANNER_ICONS: Record<Tone, Icon> = {
  good: IconCircleCheck,
  bad: IconAlertTriangle,
  warn: IconAlertTriangle,
  idle: IconInfoCircle,
  accent: IconInfoCircle,
};

export function Banner({
  tone,
  icon,
  title,
  actions,
  role,
  children,
}: Partial<Headed> & { tone: Tone; icon?: Icon; role?: 'alert' | 'status' }): ReactNode {
  const Picture = icon ?? BANNER_ICONS[tone];
  return (
    <div className={`banner ${tone}`} role={role}>
      <Picture size={20} aria-hidden />
      <div>
        {title && <b>{title}</b>}
        {children && <div>{children}</div>}
      </div>
      {actions && <div className="actions">{actions}</div>}
    </div>
  );
}
