// The bar's page. Its texts are set later through textContent, so nothing here needs escaping.
import { SHORTCUTS } from '../../../browser/page/demonstration/reports.js';

const ICONS: Record<(typeof SHORTCUTS)[number], string> = {
  table: 'M3 4h14v12H3zM3 8h14M3 12h14M8 8v8',
  row: 'M8 5h9M8 10h9M8 15h9M3 5h1M3 15h1M2.5 8l2.5 2-2.5 2',
  value: 'M5 3h10v14l-5-4-5 4z',
  undo: 'M7 4 3 8l4 4M3 8h9a4 4 0 0 1 0 8H9',
  finish: 'M4 10.5 8 14.5 16 6',
};

const STYLE = `
:root { color-scheme: light dark; --page: #fff; --ink: #1b2130; --faint: #566074; --line: #d3d8e2; --wash: #f1f4f9;
  --accent: #2455d6; --on-accent: #fff; --inviting: #e8efff; --good: #e2f6e9; --warning: #fff2d6; }
@media (prefers-color-scheme: dark) {
  :root { --page: #191d26; --ink: #eef1f7; --faint: #a6afc2; --line: #3a4254; --wash: #252b38;
    --accent: #8fb0ff; --on-accent: #10182c; --inviting: #22304f; --good: #1b3a29; --warning: #453615; }
}
* { box-sizing: border-box; margin: 0; }
body { background: var(--page); color: var(--ink); font: 13px/1.35 system-ui, 'Noto Sans CJK SC', sans-serif; }
main { display: flex; flex-direction: column; gap: 7px; padding: 9px 10px; height: 100vh; }
[role=toolbar] { display: flex; gap: 6px; }
button { display: flex; align-items: center; justify-content: center; gap: 6px; flex: 1 1 auto; min-height: 36px; padding: 3px 9px;
  border: 1px solid var(--line); border-radius: 8px; background: var(--page); color: inherit; font: inherit; cursor: pointer; }
button:hover { background: var(--wash); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
[aria-disabled=true] { opacity: .45; cursor: default; }
[aria-pressed=true], [aria-pressed=true]:hover { border-color: var(--accent); background: var(--inviting); box-shadow: inset 0 0 0 1px var(--accent); }
#undo { margin-inline-start: 8px; }
#finish { border-color: var(--accent); background: var(--accent); color: var(--on-accent); font-weight: 600; }
svg { flex: none; width: 17px; fill: none; stroke: currentColor; stroke-width: 1.6; stroke-linecap: round; stroke-linejoin: round; }
#hint { display: flex; align-items: center; flex: 1 0 auto; padding: 4px 10px; border-radius: 8px; background: var(--wash); }
#hint.inviting { background: var(--inviting); }
#hint.good { background: var(--good); }
#hint.warning { background: var(--warning); }
#last { flex: none; overflow: hidden; color: var(--faint); text-overflow: ellipsis; white-space: nowrap; }
#last::before { content: ''; display: inline-block; width: 8px; height: 8px; margin-inline: 2px 7px; border-radius: 50%; background: #e0393e; }
#cells { flex: none; max-height: 46px; padding-top: 6px; overflow-y: auto; border-top: 1px solid var(--line); }
dt, dd { display: inline; }
dt { margin-inline-end: 5px; color: var(--faint); }
dd { margin-inline-end: 14px; font-weight: 600; user-select: all; }
dd::after { content: '\\200b'; }
`;

function button(command: keyof typeof ICONS): string {
  const toggle = command === 'undo' || command === 'finish' ? '' : ' aria-pressed="false"';
  const icon = `<svg viewBox="0 0 20 20" aria-hidden="true"><path d="${ICONS[command]}"/></svg>`;
  return `<button id="${command}"${toggle}>${icon}<span></span></button>`;
}

export const barPage = (script: string): string => `<!doctype html>
<meta charset="utf-8"><title>Sidehand</title><link rel="icon" href="data:,"><style>${STYLE}</style>
<main>
  <div role="toolbar">${SHORTCUTS.map(button).join('')}</div>
  <p id="hint" role="status"></p>
  <p id="last" aria-live="polite"></p>
  <dl id="cells" tabindex="0" hidden></dl>
</main>
<script type="module">${script}</script>`;
