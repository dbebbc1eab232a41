export const narrowStyles = `
@media (max-width: 1000px) {
  .top { flex-wrap: wrap; padding: 8px 16px 0; }
  .top .brand { margin-right: auto; }
  .top nav { flex: 1 0 100%; order: 1; margin: 0 -12px; }
  .top nav a { padding: 10px 12px; }
  main { padding: 16px 16px 64px; }
  .halves, .split { grid-template-columns: minmax(0, 1fr); }
  .tiles { grid-template-columns: repeat(4, minmax(0, 1fr)); }
}
@media (max-width: 820px) {
  .tiles a { padding: 10px 8px; }
  .tiles span { font-size: 11px; }
  .tiles span::before { width: 6px; height: 6px; margin-right: 4px; }
  .tiles strong { font-size: 16px; }
  input, .fields input, .fields select, .fields textarea { font-size: 16px; }
  .fields label { flex-basis: 40%; }
  .bulk { position: static; gap: 8px 16px; justify-content: start; }
  .bulk .buttons { flex-basis: 100%; gap: 6px; }
  .bulk button { padding-inline: 9px; font-size: 13px; }
  #ticked { flex-basis: 100%; min-height: 1.45em; }
  table, tbody { display: block; }
  thead { display: none; }
  tr { position: relative; display: flex; flex-wrap: wrap; gap: 8px 18px; padding: 12px 16px; }
  tr + tr { border-top: 1px solid var(--line); }
  tr:has(.tick) { padding-left: 44px; }
  tr > td:nth-child(n) { width: auto; max-width: 100%; padding: 0; border: 0; font-size: 13px; text-align: left; }
  tr > td.main, tr > td.wide { flex: 0 0 100%; min-width: 0; }
  td.main > :is(.title, .value) { font-size: 14px; }
  td:not(.main, .tick, .action)::before { content: attr(data-label); display: block; color: var(--faint); font-size: 11px; }
  td.tick { position: absolute; top: 13px; left: 16px; }
  td.action { align-self: end; margin-left: auto; }
  tr > td:has(> .none:only-child) { display: none; }
  td button { padding-block: 6px; }
}
@media (max-width: 660px) {
  .top nav { display: grid; grid-template-columns: repeat(5, auto); font-size: 13px; text-align: center; }
  .top nav a { padding: 8px 2px; }
  .fields label:has([name=runAt]) { flex-basis: 100%; }
  .tabs { flex-wrap: nowrap; }
  .level { grid-auto-columns: minmax(102px, 1fr); }
  .step { width: calc(100% - 6px); padding-inline: 3px; font-size: 13px; }
  .step .badge { padding-inline: 5px; font-size: 11px; white-space: normal; }
}
`;
