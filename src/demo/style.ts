export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f4f5f2, #141917);
  --card: light-dark(#fff, #1d2421);
  --ink: light-dark(#1c2622, #e6ece9);
  --quiet: light-dark(#5d6b65, #9aa9a2);
  --line: light-dark(#dde2de, #323d38);
  --accent: light-dark(#146c53, #5fcaa6);
  --tint: light-dark(#e4f2ec, #1f3a31);
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }

header { background: var(--card); border-bottom: 1px solid var(--line); }
header > div, main { max-width: 1120px; margin: 0 auto; padding: 14px 24px; }
header > div { display: flex; flex-wrap: wrap; align-items: center; gap: 12px; }
header a { font-size: 19px; font-weight: 700; text-decoration: none; }
header span { margin-right: auto; color: var(--quiet); }
header input { width: 220px; }

main { display: flex; flex-wrap: wrap; align-items: start; gap: 24px; padding-top: 28px; }
section { flex: 1 1 340px; padding: 22px 24px; background: var(--card); border: 1px solid var(--line); border-radius: 12px; }
section + section { flex: 3 1 480px; overflow-x: auto; }
h1, h2 { margin: 0 0 16px; font-size: 18px; }

section form { display: grid; grid-template-columns: 1fr 1fr; gap: 14px; }
section form > * { grid-column: span 2; }
section form > .half { grid-column: span 1; min-width: 0; }
label { display: grid; gap: 4px; color: var(--quiet); font-size: 13px; }
label.inline { display: flex; align-items: center; gap: 8px; color: inherit; font-size: inherit; }
input, select, button, ::file-selector-button {
  padding: 8px 11px; background: var(--card); color: var(--ink); border: 1px solid var(--line); border-radius: 7px;
  font: 15px/1.3 system-ui, sans-serif; accent-color: var(--accent);
}
label:not(.inline) > * { width: 100%; }
input[type='file'] { padding: 6px; border-style: dashed; color: var(--quiet); font-size: 14px; }
::file-selector-button { margin-right: 10px; padding: 5px 10px; background: var(--tint); border: 0; font-size: 14px; }
button { cursor: pointer; }
section button { padding: 11px; background: var(--accent); color: var(--card); border: 0; font-weight: 600; }

table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 10px 8px; border-top: 1px solid var(--line); text-align: left; }
th { border: 0; color: var(--quiet); font-size: 13px; font-weight: 500; }
td:not(:nth-child(2)) { white-space: nowrap; }
th:last-child, td:last-child { text-align: right; }
dl { display: grid; grid-template-columns: auto 1fr; gap: 8px 24px; }
dt { color: var(--quiet); }
dd { margin: 0; }
[role='status'] { margin: 0; padding: 9px 14px; background: var(--tint); color: var(--accent); border-radius: 7px; font-weight: 600; }
`;
