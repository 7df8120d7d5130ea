/** The report's looks. It follows the reader's choice of light or dark. */
export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#fff, #16181d);
  --panel: light-dark(#f5f6f8, #1d2027);
  --rule: light-dark(#d8dce2, #333844);
  --ink: light-dark(#1c2128, #e3e6eb);
  --faint: light-dark(#59636e, #9aa3b0);
  --chosen: light-dark(#dbe8fd, #27395a);
  --good: light-dark(#17753a, #5fd38a);
  --bad: light-dark(#c4232f, #ff8a8a);
  --mono: "Cascadia Mono", Consolas, "DejaVu Sans Mono", Menlo, monospace;
}
* { box-sizing: border-box; }
body {
  display: grid; grid-template: auto minmax(0, 1fr) / 21rem minmax(0, 1fr); height: 100vh;
  margin: 0; background: var(--page); color: var(--ink); font: 14px/1.45 system-ui, sans-serif;
}
header {
  grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: 0 1rem; align-items: baseline;
  padding: .7rem 1rem; border-bottom: 1px solid var(--rule);
}
header > * { margin: 0; }
h1 { font-size: 1.1rem; }
header .passed, .passed > .mark { color: var(--good); font-weight: 600; }
header .failed, .failed > .mark, .failed > .label { color: var(--bad); font-weight: 600; }
.keys { margin-left: auto; color: var(--faint); }
kbd {
  margin-left: .2rem; padding: 0 .35rem; border: 1px solid var(--rule); border-radius: 4px;
  font: inherit;
}
nav { overflow: auto; background: var(--panel); border-right: 1px solid var(--rule); }
details { border-bottom: 1px solid var(--rule); }
ol { margin: 0; padding: 0 0 .4rem; list-style: none; }
summary, button {
  display: flex; gap: .5rem; align-items: baseline; width: 100%; border: 0; cursor: pointer;
  background: none; color: inherit; text-align: left; outline-offset: -2px;
}
summary { padding: .5rem .8rem; font-weight: 600; }
button { padding: .22rem .8rem .22rem 1.5rem; font: 12.5px/1.45 var(--mono); }
summary:hover, button:hover, button[aria-current] { background: var(--chosen); }
button[aria-current] { outline: 0; box-shadow: inset 3px 0 var(--ink); }
.mark { flex: 0 0 1em; text-align: center; }
.label { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: pre; }
.time, .skipped, .note, figcaption { color: var(--faint); }
.time { font-size: 11.5px; font-weight: 400; white-space: nowrap; }
main { overflow: auto; padding: 1rem 1.25rem; }
h2 { margin: 0 0 .8rem; font: 600 15px/1.45 var(--mono); overflow-wrap: anywhere; }
.message {
  margin: 0 0 .8rem; padding: .55rem .8rem; border-left: 3px solid var(--bad);
  background: var(--panel); white-space: pre-wrap; overflow-wrap: anywhere;
}
.screens { display: flex; gap: 1rem; margin-bottom: .8rem; }
figure { min-width: 0; margin: 0; }
figcaption { margin-bottom: .25rem; font-size: 12px; font-weight: 600; }
svg { display: block; max-width: 100%; height: auto; border-radius: 6px; outline: 1px solid var(--rule); }
.diff { flex-wrap: wrap; }
.diff figure { flex: 1 1 26rem; max-width: max-content; }
pre {
  margin: 0 0 .8rem; padding: .5rem .8rem; border-radius: 6px; background: var(--panel);
  font: 12px/1.35 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere;
}
@media (max-width: 50rem) {
  body { grid-template: auto 35vh minmax(0, 1fr) / minmax(0, 1fr); }
  nav { border-right: 0; border-bottom: 1px solid var(--rule); }
}
`;
