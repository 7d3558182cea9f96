// Words for signing in, saving and other dealings with a site.
import type { Entry } from './entry.js';

export const SITES = {
  /** In the address or the title of a sign-in page. */
  signIn: {
    en: 'login|log in|logon|log on|signin|sign in|signon|sign on|sso|saml|oauth',
    zh: '登录|登入|登錄',
    ja: 'ログイン|サインイン',
    ko: '로그인',
    de: 'anmelden|anmeldung|einloggen',
    fr: 'connexion|se connecter',
    es: 'iniciar sesión|inicio de sesión',
    pt: 'entrar|iniciar sessão',
    it: 'accedi|accesso',
    nl: 'inloggen|aanmelden',
    pl: 'logowanie|zaloguj',
    ru: 'вход|войти',
    tr: 'giriş|oturum aç',
  },
  /** In a site's message that it has not done what was asked. */
  refusal: {
    en: "error|errors|failed|failure|invalid|required|cannot|can't|could not|couldn't|unable|denied|forbidden|rejected|incorrect|already exists|not allowed|not saved|not found|expired",
    zh: '错误|失败|无效|必填|不能|无法|拒绝|已存在|不正确|异常|未登录|过期|錯誤|失敗|無效|無法|拒絕|不正確|異常|過期',
    ja: 'エラー|失敗|無効|必須|できません|できませんでした|拒否|既に存在|正しくありません|期限切れ',
    ko: '오류|실패|실패했습니다|잘못된|필수|수 없습니다|거부|이미 존재합니다|만료',
    de: 'fehler|fehlgeschlagen|ungültig|ungültige|erforderlich|konnte nicht|kann nicht|verweigert|abgelehnt|existiert bereits|nicht gespeichert|abgelaufen',
    fr: 'erreur|erreurs|échec|échoué|invalide|obligatoire|impossible|refusé|refusée|incorrect|existe déjà|expiré|expirée',
    es: 'error|errores|falló|fallido|inválido|no válido|obligatorio|no se pudo|no se puede|denegado|rechazado|incorrecto|ya existe|caducado',
    pt: 'erro|erros|falha|falhou|inválido|obrigatório|não foi possível|negado|rejeitado|incorreto|já existe|expirou',
    it: 'errore|errori|fallito|non riuscito|non valido|obbligatorio|impossibile|negato|rifiutato|errato|esiste già|scaduta',
    nl: 'fout|fouten|mislukt|ongeldig|ongeldige|verplicht|kan niet|kon niet|geweigerd|onjuist|bestaat al|verlopen',
    pl: 'błąd|błędy|nie udało się|niepowodzenie|nieprawidłowy|nieprawidłowe|wymagane|nie można|odmowa|odrzucono|już istnieje|wygasła',
    ru: 'ошибка|ошибки|не удалось|неверный|недопустимое|обязательно|невозможно|запрещено|отклонено|уже существует|истекла',
    tr: 'hata|başarısız|geçersiz|zorunlu|gerekli|yapılamadı|kaydedilemedi|reddedildi|yanlış|zaten var|süresi doldu',
  },
  /** In a site's message that it has done what was asked. */
  success: {
    en: 'ok|success|successful|successfully|saved|created|added|updated|deleted|submitted|sent|done|completed|thank you|thanks',
    zh: '成功|已保存|已创建|已添加|已更新|已删除|已提交|完成|谢谢|已儲存|已建立|已新增|已刪除|謝謝',
    ja: '成功|保存しました|作成しました|追加しました|更新しました|削除しました|登録しました|送信しました|完了|ありがとう',
    ko: '성공|저장되었습니다|생성되었습니다|추가되었습니다|수정되었습니다|삭제되었습니다|등록되었습니다|완료|감사합니다',
    de: 'erfolg|erfolgreich|gespeichert|erstellt|angelegt|hinzugefügt|aktualisiert|gelöscht|gesendet|danke|vielen dank',
    fr: 'succès|réussi|enregistré|enregistrée|créé|créée|ajouté|ajoutée|mis à jour|supprimé|envoyé|merci',
    es: 'éxito|correctamente|guardado|guardada|creado|creada|añadido|actualizado|eliminado|enviado|gracias',
    pt: 'sucesso|salvo|guardado|criado|criada|adicionado|atualizado|excluído|enviado|obrigado',
    it: 'successo|correttamente|salvato|salvata|creato|creata|aggiunto|aggiornato|eliminato|inviato|grazie',
    nl: 'succes|succesvol|gelukt|opgeslagen|aangemaakt|toegevoegd|bijgewerkt|verwijderd|verzonden|bedankt',
    pl: 'sukces|pomyślnie|zapisano|utworzono|dodano|zaktualizowano|usunięto|wysłano|dziękujemy',
    ru: 'успешно|сохранено|сохранён|создано|создан|добавлено|обновлено|удалено|отправлено|спасибо',
    tr: 'başarılı|başarıyla|kaydedildi|oluşturuldu|eklendi|güncellendi|silindi|gönderildi|teşekkürler',
  },
} satisfies Record<string, Entry>;
