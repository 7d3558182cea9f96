// The few shapes that every screen is made of.
import { Loader } from '@mantine/core';
import { useId, type ReactNode } from 'react';
import { common } from '../messages/common.js';
import { IconAlertTriangle, IconArrowLeft, IconCircleCheck, IconInfoCircle, type Icon } from './icons.js';

export type Tone = 'good' | 'bad' | 'warn' | 'idle' | 'accent';

type Link = { href: string; label: string };

interface Headed {
  title: ReactNode;
  detail?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, detail, actions, back, children }: Headed & { back?: Link }): ReactNode {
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

export function Tile({ icon: Picture, tone, isLarge }: { icon: Icon; tone: Tone; isLarge?: boolean }): ReactNode {
  return (
    <span className={`tile ${tone} ${isLarge ? 'large' : ''}`}>
      <Picture size={isLarge ? 26 : 20} stroke={1.7} aria-hidden />
    </span>
  );
}

type Toned = { icon?: Icon; tone?: Tone };

export function EmptyState({ icon, tone = 'idle', title, detail, actions }: Headed & Toned): ReactNode {
  return (
    <div className="notice">
      {icon && <Tile icon={icon} tone={tone} isLarge />}
      <h2>{title}</h2>
      {detail && <p className="soft">{detail}</p>}
      {actions && <div className="actions">{actions}</div>}
    </div>
  );
}

export function Loading({ children = common.loading }: { children?: ReactNode }): ReactNode {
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

interface ChipsProps<Value> {
  label: string;
  options: { value: Value; label: ReactNode; badge?: ReactNode }[];
  chosen: Value | undefined;
  onChoose: (value: Value) => void;
}

/** A row of buttons, of which one is pressed. */
export function Chips<Value extends string>({ label, options, chosen, onChoose }: ChipsProps<Value>): ReactNode {
  return (
    <div className="chips" role="group" aria-label={label}>
      {options.map(({ value, label, badge }) => (
        <button key={value} className="chip" aria-pressed={value === chosen} onClick={() => onChoose(value)}>
          <span className="clipped">{label}</span> {badge !== undefined && <span className="soft">{badge}</span>}
        </button>
      ))}
    </div>
  );
}

const BANNER_ICONS: Record<Tone, Icon> = {
  good: IconCircleCheck,
  bad: IconAlertTriangle,
  warn: IconAlertTriangle,
  idle: IconInfoCircle,
  accent: IconInfoCircle,
};

type BannerProps = Partial<Headed> & { tone: Tone; icon?: Icon; role?: 'alert' | 'status' };

export function Banner({ tone, icon, title, actions, role, children }: BannerProps): ReactNode {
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
