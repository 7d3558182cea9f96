import { Radio } from '@mantine/core';
import { useId, type ReactNode } from 'react';

export interface Option {
  value: string;
  label: ReactNode;
  detail?: ReactNode;
}

interface OptionsProps {
  legend: ReactNode;
  detail?: ReactNode;
  options: Option[];
  value: string | undefined;
  onChange: (value: string) => void;
  isColumn?: boolean;
}

/** One of a few, each in a box of its own. */
export function Options({ legend, detail, options, value, onChange, isColumn }: OptionsProps): ReactNode {
  const name = useId();
  return (
    <fieldset className="options">
      <legend>{legend}</legend>
      {detail && <p className="soft">{detail}</p>}
      <div className={isColumn ? 'column' : undefined}>
        {options.map((option) => (
          <label key={option.value}>
            <Radio name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
            <span>
              <b>{option.label}</b>
              {option.detail && <span className="soft small"> {option.detail}</span>}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
