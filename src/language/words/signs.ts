// Words that each stand for something of their own: an era, a currency, a part of a date.

/** The Gregorian year before the first year of each era, by its name and by the letter that stands for it. */
export const ERAS: Record<string, number> = {
  令和: 2018,
  R: 2018,
  平成: 1988,
  H: 1988,
  昭和: 1925,
  S: 1925,
  大正: 1911,
  民國: 1911,
  民国: 1911,
};
/** In place of the number of an era's first year. */
export const FIRST_YEAR = '元';

/** Words for a currency, by its sign. `Intl` has the ISO codes. */
export const CURRENCY_WORDS: Record<string, string> = {
  '€': 'euro|euros|欧元|歐元|ユーロ|유로|евро|avro',
  $: 'dollar|dollars|pesos|reais|美元|港币|港幣|ドル|달러',
  '£': 'pound|pounds',
  '¥': '元|圆|圓|块|塊|人民币|人民幣|rmb|日元|円',
  '₩': '원',
  '₽': 'руб|рублей|р',
  '₺': 'tl|lira',
  '₹': 'rs',
  zł: 'zł|złotych',
  CHF: 'fr|sfr|franken|francs',
  kr: 'kr',
  Kč: 'kč',
  lei: 'lei',
};

/** The letters for day, month and year in a pattern such as TT.MM.JJJJ. */
export const DATE_LETTERS: Record<string, string> = {
  en: 'dmy',
  de: 'tmj',
  fr: 'jma',
  es: 'dma',
  it: 'gma',
  nl: 'dmj',
  pl: 'dmr',
  ru: 'дмг',
  tr: 'gay',
  sv: 'dmå',
  fi: 'pkv',
};

/** What a workbook's format may write beside a sum. A row is known by its text, so a word added here changes rows in journals. */
export const CURRENCY_LABELS =
  'EUR USD GBP CHF JPY CNY CAD AUD INR DKK NOK SEK PLN CZK kr kr. Fr. zł Kč Ft lei 円 元'.split(' ');

/** What names a date's segment or stands in an empty one, besides the names that `Intl` has. */
export const SEGMENT_WORDS = {
  dayPeriod: 'meridiem|am/pm|am|pm|aa',
  year: 'year|yy|yyyy|jjjj|aaaa|rrrr|гггг',
  month: 'month',
  day: 'day|dd|tt|дд',
  hour: 'hour|hours|hh|stunden|heures|horas|ore|uren|часы|小时',
  minute: 'minute|minutes|minuten|minutos|minuti|минуты|分钟',
  second: 'second|seconds|ss|sekunden|secondes|segundos|secondi|seconden|секунды',
};
