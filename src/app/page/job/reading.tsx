// Questions on how to read a file, answered by picking the sample that looks right.
import { Button, NativeSelect } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Choice, Preview, Reading } from '../../api.js';
import { locale } from '../messages/language.js';
import { run as words } from '../messages/run.js';
import { Form } from '../ui/form.js';
import { Options, type Option } from '../ui/options.js';

const VALUES: Partial<Record<string, string>> = words.values;

/** With the month's name, an ISO date can be read in one way only. */
export function spelledDate(text: string, dateStyle: 'long' | 'medium'): string {
  const date = /^\d{4}-\d\d-\d\d$/.test(text) ? new Date(text) : undefined;
  return date && !Number.isNaN(+date) ? date.toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' }) : text;
}

function optionOf({ setting }: Choice, { value, sample }: Choice['options'][number]): Option {
  switch (setting) {
    case 'encoding':
      return { value, label: sample };
    case 'sheet':
      return { value, label: value, detail: sample === value ? undefined : sample };
    case 'hiddenRows':
      return { value, label: VALUES[value], detail: sample };
    case 'dateOrder':
      return { value, label: spelledDate(sample, 'long'), detail: VALUES[value] };
    case 'decimal':
    case 'numbers':
      return { value, label: sample, detail: VALUES[value] };
  }
}

interface ReadingProps extends Pick<Preview, 'choices'>, Partial<Pick<Preview, 'matches' | 'fileColumns'>> {
  isBusy: boolean;
  onChoose: (reading: Reading) => void;
}

export function ReadingForm({ choices, matches = [], fileColumns = [], isBusy, onChoose }: ReadingProps): ReactNode {
  const [picked, pick] = useState<Record<string, string>>({});
  const [matched, match] = useState<Record<string, string>>({});
  const settings = Object.fromEntries(choices.map(({ setting, chosen }) => [setting, picked[setting] ?? chosen]));
  const columns = Object.fromEntries(
    matches.map(({ column, chosen, guess }) => [column, matched[column] ?? chosen ?? guess ?? '']),
  );
  const isAnswered = [...Object.values(settings), ...Object.values(columns)].every(Boolean);
  const offered = fileColumns.map(({ name, sample }) => ({
    value: name,
    label: sample ? `${name} (${sample})` : name,
  }));
  const fields = (isSettled: boolean): ReactNode[] => [
    ...choices
      .filter(({ chosen }) => (chosen !== undefined) === isSettled)
      .map((choice) => (
        <Options
          key={choice.setting}
          legend={words.choices[choice.setting](choice.cell)}
          options={choice.options.map((option) => optionOf(choice, option))}
          value={settings[choice.setting]}
          onChange={(value) => pick({ ...picked, [choice.setting]: value })}
        />
      )),
    ...matches
      .filter(({ chosen }) => (chosen !== undefined) === isSettled)
      .map(({ column }) => (
        <NativeSelect
          key={`column ${column}`}
          label={words.match(column)}
          data={[{ value: '', label: words.pickColumn, disabled: true }, ...offered]}
          value={columns[column]}
          onChange={({ target }) => match({ ...matched, [column]: target.value })}
        />
      )),
  ];
  const open = fields(false);
  const settled = fields(true);
  return (
    <Form onSubmit={() => onChoose({ ...settings, ...(matches.length > 0 && { columns }) })}>
      {open.length > 0 ? open : settled}
      {Object.values(columns).includes('') && <p className="soft">{words.noSuchColumn}</p>}
      {open.length > 0 && settled.length > 0 && (
        <details>
          <summary>{words.earlier}</summary>
          <div className="stack">{settled}</div>
        </details>
      )}
      <div className="actions">
        <Button type="submit" disabled={!isAnswered} loading={isBusy}>
          {words.useThese}
        </Button>
      </div>
    </Form>
  );
}
