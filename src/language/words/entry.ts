export const LANGUAGES = ['en', 'zh', 'ja', 'ko', 'de', 'fr', 'es', 'pt', 'it', 'nl', 'pl', 'ru', 'tr'] as const;
export type Language = (typeof LANGUAGES)[number];

/** One concept's words and phrases in each language, separated by `|`. `zh` has both scripts. */
export type Entry = Record<Language, string>;
