export type Language = 'en' | 'zh';

/** The first of the browser's languages that the app has. */
export function languageAmong(tags: readonly string[]): Language {
  const known = tags.map((tag) => tag.toLowerCase().split('-')[0]).find((code) => code === 'en' || code === 'zh');
  return known ?? 'en';
}

const preferred = typeof navigator === 'undefined' ? [] : (navigator.languages ?? []);

export const language = languageAmong(preferred);

/** For dates and numbers. English keeps the person's region, which says whether the day or the month comes first. */
export const locale = language === 'zh' ? 'zh-CN' : (preferred.find((tag) => /^en\b/i.test(tag)) ?? 'en-GB');

/** The messages in the person's language. English gives the keys, so one that a translation lacks is a type error. */
export function catalogue<Messages>(
  all: { en: Messages } & Record<Exclude<Language, 'en'>, NoInfer<Messages>>,
): Messages {
  return all[language];
}

export const count = (number: number): string => number.toLocaleString(locale);

/** For English. */
export const plural = (number: number, noun: string): string => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export const dateTime = (at: number | string, timeZone?: string): string =>
  new Date(at).toLocaleString(locale, {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    hour: 'numeric',
    minute: '2-digit',
    timeZone,
  });

const UNITS = Object.entries({ hour: 3_600, minute: 60 });

/** In its largest unit, such as `3 minutes`. */
export function duration(ms: number): string {
  const seconds = Math.max(1, ms / 1_000);
  const [unit, size] = UNITS.find(([, size]) => seconds >= 1.5 * size) ?? ['second', 1];
  return (seconds / size).toLocaleString(locale, {
    style: 'unit',
    unit,
    unitDisplay: 'long',
    maximumFractionDigits: unit === 'hour' ? 1 : 0,
  });
}

/** Those that are given, on one line. */
export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');

export const listed = (items: string[]): string => new Intl.ListFormat(locale).format(items);
