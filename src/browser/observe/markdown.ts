/** Markdown for the plain HTML that a page gives, in which every table is a full grid of text. */
export async function markdownOf(html: string): Promise<string> {
  const { default: Turndown } = await import('turndown');
  const turndown = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
  // The box of a checkbox, which must not be escaped.
  turndown.addRule('box', { filter: 'kbd', replacement: (_, box) => box.textContent });
  turndown.addRule('table', {
    filter: 'table',
    replacement: (_, table) => {
      const cellText = (cell: Element): string => turndown.escape(cell.textContent).replaceAll('|', '\\|');
      const [header = [], ...rows] = Array.from(table.querySelectorAll('tr'), (row) =>
        Array.from(row.querySelectorAll('td'), cellText),
      );
      return `\n\n${[header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n\n`;
    },
  });
  return turndown.turndown(html);
}

/** The text of some HTML, for programs that paste no other form. */
export async function plainTextOf(html: string): Promise<string> {
  const { default: Turndown } = await import('turndown');
  const turndown = new Turndown();
  turndown.escape = (text): string => text;
  turndown.addRule('plain', {
    filter: () => true,
    replacement: (text, { nodeName, isBlock }: HTMLElement & { isBlock?: boolean }) => {
      if (['SCRIPT', 'STYLE', 'TITLE'].includes(nodeName)) return '';
      if (nodeName === 'TD' || nodeName === 'TH') return `${text}\t`;
      return isBlock || nodeName === 'BR' ? `\n${text.replace(/\t$/, '')}\n` : text;
    },
  });
  return turndown.turndown(html);
}
