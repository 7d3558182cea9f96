export const REPORT_STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --text: #1c2430; --soft: #5b6675; --line: #dfe3e9;
  --good: #17794a; --bad: #c0332b; --unsure: #9a5b00; --idle: #66707e; }
@media (prefers-color-scheme: dark) { :root { --page: #12161c; --card: #1b212a; --text: #e6eaf0; --soft: #9aa5b4;
  --line: #303946; --good: #52c68c; --bad: #ff8379; --unsure: #efb04e; --idle: #9aa5b4; } }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1120px; padding: 32px 24px 64px; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; line-height: 1.25; }
h2 { margin: 32px 0 10px; font-size: 17px; }
h3 { margin: 0; font-size: 15px; }
p { margin: 4px 0; }
a { color: inherit; }
.soft, figcaption, th, dt { color: var(--soft); }
.good { --tone: var(--good); } .bad { --tone: var(--bad); } .unsure { --tone: var(--unsure); } .idle { --tone: var(--idle); }
.totals { display: flex; flex-wrap: wrap; gap: 12px; margin: 20px 0 0; padding: 0; list-style: none; }
.totals li, article, .panel { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.totals li { flex: 1 1 110px; padding: 10px 16px; }
.totals b { display: block; font-size: 26px; line-height: 1.2; color: var(--tone); }
.badge { padding: 1px 9px; border-radius: 99px; font-size: 13px; font-weight: 600; white-space: nowrap; color: var(--tone);
  background: color-mix(in srgb, var(--tone) 12%, transparent); }
article { display: flex; flex-wrap: wrap; gap: 12px 20px; margin: 10px 0; padding: 14px 16px; }
article > div { flex: 1 1 320px; min-width: 0; }
article header { display: flex; gap: 10px; align-items: baseline; }
article header .soft { margin-left: auto; white-space: nowrap; font-size: 13px; }
dl { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 1px 14px; margin: 8px 0 0; font-size: 13px; }
dd { margin: 0; white-space: pre-wrap; }
figure { margin: 0; width: 260px; max-width: 100%; font-size: 13px; }
figure:only-of-type { width: 340px; }
figure:focus-within { width: 100%; }
.none { display: grid; place-items: center; aspect-ratio: 8 / 5; border: 1px dashed var(--line); border-radius: 6px; }
img { display: block; width: 100%; border: 1px solid var(--line); border-radius: 6px; cursor: zoom-in; }
.filmstrip { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); gap: 12px; }
.filmstrip article { margin: 0; padding: 12px; gap: 6px; font-size: 13px; align-content: space-between; }
.filmstrip article:focus-within { grid-column: 1 / -1; }
.filmstrip h3 { font-size: 13px; } .filmstrip figure { width: 100%; } .filmstrip figcaption { display: none; }
summary { margin-top: 6px; font-size: 13px; color: var(--soft); cursor: pointer; }
pre { margin: 4px 0 0; font-size: 12px; white-space: pre-wrap; }
.panel { padding: 12px 16px; overflow-x: auto; }
.overview { margin-top: 12px; }
.command { margin: 6px 0 12px; padding: 8px 12px; border-radius: 6px; font-size: 13px; background: var(--page); user-select: all; }
svg { display: block; width: 100%; }
rect { fill: var(--tone); }
.axis { display: flex; justify-content: space-between; font-size: 13px; }
table { width: 100%; border-collapse: collapse; font-size: 13px; overflow-wrap: normal; }
th, td { padding: 5px 14px 5px 0; text-align: left; vertical-align: top; }
td { border-top: 1px solid var(--line); }
tr:target { outline: 2px solid var(--soft); }
`;
