// Words that forms put around a label.
import type { Entry } from './entry.js';

export const NAMES = {
  /** That a field must be filled in, or need not be. */
  fieldMark: {
    en: 'required|required field|mandatory|optional|not required',
    zh: '必填|必填项|必填項|必选|必選|必须|必須|选填|選填|可选|可選|非必填',
    ja: '必須|必須項目|入力必須|任意|任意項目|省略可',
    ko: '필수|필수 항목|필수 입력|선택 사항|선택사항|선택',
    de: 'Pflichtfeld|Pflichtangabe|Pflicht|erforderlich|obligatorisch|optional|freiwillig|freiwillige Angabe',
    fr: 'obligatoire|champ obligatoire|requis|requise|facultatif|facultative|optionnel|optionnelle',
    es: 'obligatorio|obligatoria|campo obligatorio|requerido|requerida|opcional',
    pt: 'obrigatório|obrigatória|campo obrigatório|opcional|facultativo',
    it: 'obbligatorio|obbligatoria|campo obbligatorio|richiesto|facoltativo|facoltativa|opzionale',
    nl: 'verplicht|verplicht veld|vereist|optioneel|niet verplicht',
    pl: 'wymagane|wymagany|wymagana|pole wymagane|obowiązkowe|opcjonalne|opcjonalnie|nieobowiązkowe',
    ru: 'обязательно|обязательное поле|необязательно|необязательное поле|по желанию',
    tr: 'zorunlu|zorunlu alan|gerekli|isteğe bağlı|opsiyonel',
  },
} satisfies Record<string, Entry>;
