// What a browser draws in windows of its own, which its picture does not show: dialogs, lists and calendars.
import { Button, FocusTrap, TextInput } from '@mantine/core';
import { DatePicker } from '@mantine/dates';
import { useClickOutside, useInputState } from '@mantine/hooks';
import 'dayjs/locale/zh-cn.js';
import type { KeyboardEvent, ReactNode, SubmitEvent } from 'react';
import type { PersonInput, Popup, ViewFacts } from '../../../session/live-view.js';
import { common } from '../messages/common.js';
import { live } from '../messages/live.js';

const onEscape = (close: () => void) => (event: KeyboardEvent) => event.key === 'Escape' && close();

interface DialogProps {
  dialog: NonNullable<ViewFacts['dialog']>;
  /** Left out while the person only watches. */
  send?: (input: PersonInput) => void;
}

export function SiteDialog({ dialog: { kind, message }, send }: DialogProps): ReactNode {
  const accept = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const { text, username } = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
    send?.({ kind: 'dialog', accept: true, text, username });
  };
  const dismiss = (): void => send?.({ kind: 'dialog', accept: false });
  const hasFields = kind === 'sign_in' || kind === 'prompt';
  return (
    <div className={send ? 'veil' : 'veil late'}>
      <FocusTrap active={send !== undefined}>
        <div className="card site-dialog" role="dialog" aria-label={live.pageAsks} onKeyDown={onEscape(dismiss)}>
          <form className="stack" onSubmit={accept}>
            <h2>{live.pageAsks}</h2>
            <p className="lines">{message}</p>
            {send && kind === 'sign_in' && (
              <>
                <TextInput label={live.userName} name="username" autoComplete="off" />
                <TextInput label={live.password} name="text" type="password" autoComplete="off" />
              </>
            )}
            {send && kind === 'prompt' && <TextInput label={live.answer} name="text" autoComplete="off" />}
            {send ? (
              <div className="actions end">
                {kind !== 'alert' && (
                  <Button variant="default" onClick={dismiss}>
                    {common.cancel}
                  </Button>
                )}
                <Button type="submit" data-autofocus={hasFields ? undefined : true}>
                  {common.ok}
                </Button>
              </div>
            ) : (
              <p className="soft">{live.takeOverToAnswer}</p>
            )}
          </form>
        </div>
      </FocusTrap>
    </div>
  );
}

interface PopupProps<Content = Popup> {
  popup: Content;
  /** With nothing, the field stays as it is. */
  close: (choice?: number | string) => void;
}

const MOST_OPTIONS_SHOWN = 10;

function OptionList({ popup: { options }, close }: PopupProps<Extract<Popup, { options: unknown }>>): ReactNode {
  const choose = ({ selectedIndex }: HTMLSelectElement): void => close(selectedIndex < 0 ? undefined : selectedIndex);
  return (
    <select
      aria-label={live.choices}
      size={Math.max(2, Math.min(MOST_OPTIONS_SHOWN, options.length))}
      defaultValue={options.findIndex(({ selected }) => selected)}
      onClick={({ currentTarget, target }) => target instanceof HTMLOptionElement && choose(currentTarget)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== 'Tab') return;
        event.preventDefault();
        choose(event.currentTarget);
      }}
    >
      {options.map(({ label, disabled }, index) => (
        <option key={index} value={index} disabled={disabled}>
          {label}
        </option>
      ))}
    </select>
  );
}

function ValuePicker({ popup, close }: PopupProps<Extract<Popup, { type: string }>>): ReactNode {
  const { type, min, max } = popup;
  const [value, setValue] = useInputState(popup.value);
  const dayOf = (text: string): string | undefined => text.split('T')[0] || undefined;
  const pickDay = (day: string | null): void => {
    if (type === 'date') close(day ?? undefined);
    else setValue(`${day}T${value.split('T')[1] ?? '00:00'}`);
  };
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    close(value);
  };
  return (
    <form className="stack tight" onSubmit={submit}>
      <div className="row nowrap">
        <TextInput
          className="grow"
          aria-label={live.value}
          type={type}
          min={min}
          max={max}
          step="any"
          value={value}
          onChange={setValue}
        />
        <Button type="submit">{common.ok}</Button>
      </div>
      {(type === 'date' || type === 'datetime-local') && (
        <DatePicker
          locale={live.calendarLocale}
          monthLabelFormat={live.monthFormat}
          ariaLabels={live.calendar}
          weekendDays={[]}
          hideOutsideDates
          value={dayOf(value) ?? null}
          defaultDate={dayOf(value) ?? dayOf(min)}
          minDate={dayOf(min)}
          maxDate={dayOf(max)}
          onChange={pickDay}
        />
      )}
    </form>
  );
}

/** `corner` is where its field is in the window. */
export function FieldPopup({ popup, close, corner }: PopupProps & { corner: { x: number; y: number } }): ReactNode {
  const outside = useClickOutside<HTMLDivElement>(() => close());
  const keepInWindow = (box: HTMLDivElement | null): void => {
    if (!box) return;
    outside.current = box;
    box.style.left = `${Math.max(0, Math.min(corner.x, innerWidth - box.offsetWidth - 8))}px`;
    box.style.top = `${Math.max(0, Math.min(corner.y, innerHeight - box.offsetHeight - 8))}px`;
  };
  return (
    <FocusTrap innerRef={keepInWindow}>
      <div className="field-popup" role="dialog" aria-label={live.picker} onKeyDown={onEscape(() => close())}>
        {'options' in popup ? <OptionList popup={popup} close={close} /> : <ValuePicker popup={popup} close={close} />}
      </div>
    </FocusTrap>
  );
}
