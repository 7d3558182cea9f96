// Between a schedule as the form has it and as cron has it.

export interface Times {
  /** `custom`: the form cannot show it, and leaves it as it is. */
  repeat: 'weekly' | 'daily' | 'monthly' | 'hourly' | 'custom';
  /** 0 is Sunday. */
  days: number[];
  /** 1 to 28, which every month has, or L for the last. */
  dayOfMonth: string;
  /** HH:MM */
  time: string;
  custom?: string;
}

export const USUAL_TIMES: Times = { repeat: 'weekly', days: [1], dayOfMonth: '1', time: '08:00' };
export const DAYS_OF_MONTH = [...Array.from({ length: 28 }, (_, index) => String(index + 1)), 'L'];

/** Undefined while a day or the time is missing. */
export function cronOf({ repeat, days, dayOfMonth, time, custom }: Times): string | undefined {
  if (repeat === 'custom') return custom;
  if (repeat === 'hourly') return '0 * * * *';
  if (!time || (repeat === 'weekly' && days.length === 0)) return undefined;
  const [hour, minute] = time.split(':').map(Number);
  return `${minute} ${hour} ${repeat === 'monthly' ? dayOfMonth : '*'} * ${repeat === 'weekly' ? days.toSorted().join() : '*'}`;
}

export function timesOf(cron: string): Times {
  const [minute = '', hour = '', dayOfMonth = '', , weekdays = ''] = cron.split(' ');
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  const candidates: Times[] = [{ ...USUAL_TIMES, repeat: 'hourly' }];
  if (/^\d\d:\d\d$/.test(time)) {
    candidates.push({ ...USUAL_TIMES, repeat: 'daily', time });
    if (/^[0-6](,[0-6])*$/.test(weekdays))
      candidates.push({ ...USUAL_TIMES, time, days: weekdays.split(',').map(Number) });
    if (DAYS_OF_MONTH.includes(dayOfMonth)) candidates.push({ ...USUAL_TIMES, repeat: 'monthly', time, dayOfMonth });
  }
  return candidates.find((times) => cronOf(times) === cron) ?? { ...USUAL_TIMES, repeat: 'custom', custom: cron };
}
