import { Button, Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { AppState, JobDetail, JobSettings } from '../../api.js';
import { call, useAction, useCall } from '../api.js';
import { dateTime, locale } from '../messages/language.js';
import { schedule as words } from '../messages/schedule.js';
import { Form, Succeeded } from '../ui/form.js';
import { IconCalendarRepeat } from '../ui/icons.js';
import { Options } from '../ui/options.js';
import { Banner, Card } from '../ui/parts.js';
import { ProblemBanner, ErrorBanner } from '../ui/errors.js';
import { PathInput } from './path-input.js';
import { cronOf, DAYS_OF_MONTH, timesOf, USUAL_TIMES, type Times } from './times.js';

type Mode = keyof typeof words.modes;

const WEEK = [1, 2, 3, 4, 5, 6, 0];
/** 1 January 2023 was a Sunday. */
const dayName = (day: number): string => new Date(2023, 0, 1 + day).toLocaleDateString(locale, { weekday: 'short' });

function NextRuns({ schedule, timezone }: { schedule: string; timezone: string }): ReactNode {
  const { data, error } = useCall('schedule.preview', { schedule, timezone });
  if (error) return <ErrorBanner error={error} />;
  return (
    <Banner tone="idle" icon={IconCalendarRepeat} title={words.next(timezone.replaceAll('_', ' '))}>
      <p>{data?.times.map((time) => dateTime(time, timezone)).join('  ·  ')}</p>
      <p className="soft small">{words.catchUp}</p>
    </Banner>
  );
}

function TimesFields({ times, onChange }: { times: Times; onChange: (times: Times) => void }): ReactNode {
  const { repeat, days, dayOfMonth, time, custom } = times;
  const set = (change: Partial<Times>): void => onChange({ ...times, ...change });
  const repeats = Object.entries(words.repeats).flatMap(([value, label]) =>
    value === 'custom' && !custom ? [] : { value, label },
  );
  return (
    <div className="row bottom wide">
      <NativeSelect
        label={words.repeat}
        data={repeats}
        value={repeat}
        onChange={({ target }) => set({ repeat: target.value as Times['repeat'] })}
      />
      {repeat === 'weekly' && (
        <fieldset>
          <legend>{words.days}</legend>
          <div className="chips days">
            {WEEK.map((day) => (
              <button
                key={day}
                type="button"
                className="chip"
                aria-pressed={days.includes(day)}
                onClick={() =>
                  set({ days: days.includes(day) ? days.filter((other) => other !== day) : [...days, day] })
                }
              >
                {dayName(day)}
              </button>
            ))}
          </div>
        </fieldset>
      )}
      {repeat === 'monthly' && (
        <NativeSelect
          label={words.dayOfMonth}
          data={DAYS_OF_MONTH.map((value) => ({ value, label: value === 'L' ? words.lastDay : value }))}
          value={dayOfMonth}
          onChange={({ target }) => set({ dayOfMonth: target.value })}
        />
      )}
      {repeat !== 'hourly' && repeat !== 'custom' && (
        <TextInput type="time" label={words.time} value={time} onChange={({ target }) => set({ time: target.value })} />
      )}
    </div>
  );
}

export function Schedule({ app, job }: { app: AppState; job: JobDetail }): ReactNode {
  const { settings } = job;
  const unscheduled = settings.folder ? 'folder' : 'hand';
  const [mode, setMode] = useState<Mode>(settings.schedule ? 'times' : unscheduled);
  const [times, setTimes] = useState(settings.schedule ? timesOf(settings.schedule) : USUAL_TIMES);
  const [rows, setRows] = useState(settings.rows ?? '');
  const [folder, setFolder] = useState(settings.folder ?? '');
  const timezone = settings.timezone ?? app.timezone;
  const cron = cronOf(times);
  const wanted: Partial<JobSettings> = {
    schedule: mode === 'times' ? cron : null,
    folder: mode === 'folder' ? folder.trim() : null,
    rows: mode === 'folder' ? null : rows.trim() || null,
  };
  const save = useAction((change: Partial<JobSettings>) => call('job.set', { job: job.id, ...change }));
  const atLogin = useAction((startsAtLogin: boolean) => call('login.set', { startsAtLogin }));
  const modes = (Object.keys(words.modes) as Mode[]).filter((name) => name !== 'folder' || job.takes === 'file');
  return (
    <Card label={words.when}>
      <Form onSubmit={() => save.mutate(wanted)}>
        <Options
          legend={<h2>{words.when}</h2>}
          options={modes.map((value) => ({ value, label: words.modes[value], detail: words.modeDetails[value] }))}
          value={mode}
          onChange={(value) => setMode(value as Mode)}
        />
        {mode === 'times' && (
          <>
            <TimesFields times={times} onChange={setTimes} />
            {cron && <NextRuns schedule={cron} timezone={timezone} />}
            {job.takes === 'file' && <PathInput value={rows} onChange={setRows} />}
            {job.takes === 'file' && !rows.trim() && <Banner tone="warn">{words.noFile}</Banner>}
          </>
        )}
        {mode === 'folder' && <PathInput wantsFolder value={folder} onChange={setFolder} />}
        {mode !== 'hand' && (
          <>
            <Checkbox
              label={words.atLogin}
              description={words.atLoginDetail}
              checked={atLogin.isPending ? atLogin.variables : app.startsAtLogin}
              onChange={({ target }) => atLogin.mutate(target.checked)}
            />
            {job.secrets.some(({ kept }) => kept === 'memory') && <Banner tone="warn">{words.forgetsPassword}</Banner>}
            {job.blocked?.code === 'needs_password' && <ProblemBanner tone="warn" problem={job.blocked} />}
          </>
        )}
        <ErrorBanner error={save.error ?? atLogin.error} />
        <div className="actions">
          <Button type="submit" disabled={mode === 'times' && !cron} loading={save.isPending}>
            {words.save}
          </Button>
          <Succeeded when={save.isSuccess && JSON.stringify(save.variables) === JSON.stringify(wanted)} />
        </div>
      </Form>
    </Card>
  );
}
