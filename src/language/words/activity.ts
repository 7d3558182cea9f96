// What a page says while it works, and when something has gone wrong.
import type { Entry } from './entry.js';

export const ACTIVITY = {
  working: {
    en: 'loading|searching|fetching|saving|sending|submitting|uploading|please wait|one moment|just a moment',
    zh: '加载中|正在加载|载入中|載入中|正在載入|搜索中|保存中|正在保存|儲存中|提交中|正在提交|请稍候|請稍候|请稍等',
    ja: '読み込み中|読込中|ロード中|検索中|保存中|送信中|お待ちください|しばらくお待ちください',
    ko: '로딩 중|로딩중|불러오는 중|검색 중|저장 중|전송 중|잠시만 기다려 주세요',
    de: 'lädt|wird geladen|werden geladen|wird gespeichert|wird gesendet|speichert|bitte warten|einen moment',
    fr: 'chargement|chargement en cours|recherche en cours|enregistrement en cours|envoi en cours|veuillez patienter',
    es: 'cargando|buscando|guardando|enviando|espere|por favor espere|un momento',
    pt: 'carregando|a carregar|pesquisando|salvando|a guardar|enviando|aguarde',
    it: 'caricamento|caricamento in corso|ricerca in corso|salvataggio in corso|invio in corso|attendere|attendere prego',
    nl: 'bezig met laden|wordt geladen|bezig met zoeken|bezig met opslaan|bezig met verzenden|even geduld',
    pl: 'ładowanie|wczytywanie|trwa wyszukiwanie|zapisywanie|wysyłanie|proszę czekać',
    ru: 'загрузка|идёт загрузка|идет загрузка|сохранение|подождите|пожалуйста, подождите',
    tr: 'yükleniyor|aranıyor|kaydediliyor|gönderiliyor|lütfen bekleyin',
  },
  /** With an ellipsis these tell of work, and by themselves they may be a status, a command or a shop. */
  maybeWorking: {
    en: 'processing|updating|deleting|working|waiting|checking|creating|preparing|connecting',
    zh: '处理中|處理中|更新中|删除中|刪除中',
    ja: '処理中|更新中|削除中',
    ko: '처리 중|업데이트 중|삭제 중',
    de: 'laden|lade|wird verarbeitet|wird aktualisiert|wird gelöscht',
    fr: 'enregistrement|envoi|traitement|en cours',
    es: 'procesando|actualizando|eliminando',
    pt: 'processando|atualizando|excluindo',
    it: 'salvataggio|elaborazione|in corso',
    nl: 'laden|bezig|verwerken',
    pl: 'przetwarzanie|aktualizowanie|usuwanie',
    ru: 'обработка|отправка|обновление|удаление',
    tr: 'işleniyor|güncelleniyor|siliniyor',
  },
} satisfies Record<string, Entry>;
