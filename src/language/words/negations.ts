// Words by which a message turns a phrase into its opposite.
import type { Entry } from './entry.js';

export const NEGATIONS = {
  /** Before the phrase, in its clause. */
  negation: {
    en: "not|cannot|can't|couldn't|wasn't|weren't|isn't|hasn't|haven't|didn't|won't|never|nothing|unable|failed to",
    zh: '无法|無法|不能|未能|没有|沒有|尚未',
    ja: '未完了',
    ko: '못|안',
    de: 'nicht|nichts|kein|keine',
    fr: "n'a pas|n'ont pas|n'est pas|ne peut pas|pas été|pas pu|impossible|aucun|aucune",
    es: 'no se|no ha|no han|no fue|no pudo|no puede|imposible',
    pt: 'não|impossível',
    it: 'non è|non sono|non può|impossibile',
    nl: 'niet|niets|geen',
    pl: 'nie',
    ru: 'не|невозможно',
    tr: 'hiçbir',
  },
  /** Joined to its start. */
  negatingPrefix: {
    en: 'un',
    zh: '未|不|没|沒',
    ja: '未|不',
    ko: '미|불',
    de: 'un',
    fr: 'in',
    es: 'in',
    pt: 'in',
    it: 'in',
    nl: 'on',
    pl: 'nie',
    ru: 'не',
    tr: 'gayri',
  },
  /** Straight after it. */
  failure: {
    en: 'failed|unsuccessful|unsuccessfully',
    zh: '失败|失敗|不成功|出错|出錯',
    ja: '失敗|できません|できませんでした|されません|されませんでした|されていません',
    ko: '실패|실패했습니다|되지 않았습니다|할 수',
    de: 'fehlgeschlagen|nicht möglich',
    fr: 'impossible|échoué|a échoué',
    es: 'fallido|fallida',
    pt: 'falhou',
    it: 'fallito|fallita|non riuscito|non riuscita',
    nl: 'mislukt',
    pl: 'nieudany|nieudane',
    ru: 'не удалось|невозможно',
    tr: 'başarısız|edilemedi|yapılamadı',
  },
} satisfies Record<string, Entry>;
