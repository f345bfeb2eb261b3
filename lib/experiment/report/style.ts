export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --muted: #636c76; --line: #d8dee4;
  --accent: #0b62c4; --notice: #fff4d1; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --ink: #e3e8ee; --muted: #9aa4af; --line: #333a44; --accent: #6cb2ff; --notice: #3d3212; }
}
body { margin: 0; background: var(--page); color: var(--ink); font: 16px/1.55 system-ui, sans-serif; }
main { max-width: 760px; margin: 0 auto; padding: 2rem 1.25rem 4rem; }
h1, h2, li, p { overflow-wrap: anywhere; }
h1 { font-size: 1.75rem; line-height: 1.2; }
h2 { margin: 2.5rem 0 0; padding-top: 1.25rem; border-top: 1px solid var(--line); font-size: 1.35rem; }
h3 { margin: 2rem 0 0.5rem; font-size: 1.05rem; }
ul { padding-left: 1.25rem; }
li { margin: 0.4rem 0; }
.notice { padding: 0.75rem 1rem; border-radius: 6px; background: var(--notice); }
.aside { margin: 0.25rem 0 1rem; color: var(--muted); font-size: 0.875rem; }
.wide { overflow-x: auto; margin: 0.75rem 0; }
.phone { display: none; }
svg.plot { margin: 0.75rem 0; font-size: 12px; overflow: visible; }
table { width: 100%; border-collapse: collapse; font-size: 0.875rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0.5rem; border-bottom: 1px solid var(--line); text-align: left; }
th { color: var(--muted); font-weight: 600; }
.figure { text-align: right; white-space: nowrap; }
@media screen and (max-width: 640px) {
  main { padding-top: 1.25rem; }
  .phone { display: block; }
  .desk { display: none; }
}
@media screen and (max-width: 800px) {
  thead, td:empty { display: none; }
  table, tbody { display: block; }
  tr { display: flex; flex-wrap: wrap; gap: 0 0.9rem; padding: 0.5rem 0; border-bottom: 1px solid var(--line); }
  td { padding: 0; border: 0; overflow-wrap: anywhere; }
  td:not(.figure) { font-weight: 600; }
  tr::before { content: ""; flex-basis: 100%; order: 1; }
  td.figure { order: 2; text-align: left; white-space: normal; }
  td.figure::before { content: attr(data-heading) " "; color: var(--muted); }
}
@media print { .wide { overflow: visible; break-inside: avoid; } h2, h3 { break-after: avoid; } }
`;
