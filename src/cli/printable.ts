/** Blanks control and bidi characters, so that text from a page or a model cannot garble the terminal. */
export function printable(text: string): string {
  return text.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, ' ');
}
