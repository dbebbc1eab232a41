export const componentStyles = `
.heading { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 12px; }
.heading p { color: var(--faint); }
.card, .tiles, .attention { min-width: 0; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.card > header, .bulk {
  display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 4px 16px;
  padding: 11px 16px; border-bottom: 1px solid var(--line);
}
.aside { color: var(--faint); font-size: 13px; }
.aside strong { color: var(--text); }
.halves, .split { display: grid; align-items: start; gap: 16px; }
.halves { grid-template-columns: repeat(2, minmax(0, 1fr)); }
.split { grid-template-columns: minmax(0, 1fr) 400px; }
.empty { padding: 32px 16px; color: var(--faint); text-align: center; }
.badge {
  display: inline-block; padding: 1px 8px; border-radius: 99px; background: color-mix(in srgb, var(--tone) 12%, transparent);
  color: var(--tone); font-size: 12px; font-weight: 550; letter-spacing: 0; white-space: nowrap;
}
h1 .badge { margin-left: 4px; font-size: 13px; vertical-align: 3px; }
.chips { display: flex; flex-wrap: wrap; gap: 4px; margin-bottom: 2px; }
.chips bdi { padding: 1px 7px; border-radius: 5px; background: var(--sunken); font-size: 12px; overflow-wrap: anywhere; }
progress { width: 88px; height: 6px; overflow: hidden; border: 0; border-radius: 3px; background: var(--line); appearance: none; vertical-align: 1px; }
progress::-webkit-progress-bar { background: var(--line); }
progress::-webkit-progress-value { background: var(--accent); }
progress::-moz-progress-bar { background: var(--accent); }

.notice {
  padding: 12px 16px; border: 1px solid color-mix(in srgb, var(--tone) 35%, var(--card)); border-radius: 10px;
  background: color-mix(in srgb, var(--tone) 7%, var(--card)); overflow-wrap: anywhere;
}
.notice > strong { margin-right: 8px; color: var(--tone); }
.attention { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding: 12px 16px; list-style: none; }
.attention li { padding-left: 15px; text-indent: -15px; overflow-wrap: anywhere; }
.attention a { white-space: nowrap; }
.attention button, .notice button { padding: 0 8px; font-size: 13px; }
.attention .more { padding: 0; text-indent: 0; }
.attention .more::before { content: none; }
.attention details ul { display: grid; gap: 6px; margin-top: 6px; list-style: none; }

.tiles { display: grid; grid-template-columns: repeat(8, minmax(0, 1fr)); gap: 1px; overflow: hidden; background: var(--line); }
.tiles a { display: grid; gap: 2px; padding: 12px 16px; background: var(--card); color: var(--text); }
.tiles a:hover { background: var(--sunken); text-decoration: none; }
.tiles span { color: var(--faint); font-size: 13px; white-space: nowrap; }
.tiles strong { font-size: 22px; letter-spacing: -.02em; }
.switch { display: flex; padding: 2px; border-radius: 8px; background: var(--line); }
.switch a { padding: 3px 12px; border-radius: 6px; color: var(--text); font-size: 13px; }
.switch [aria-current] { background: var(--card); font-weight: 600; }
.tabs { flex-wrap: wrap; box-shadow: inset 0 -1px var(--line); }
.tabs a { padding: 8px 12px; }
.count { margin-left: 2px; padding: 1px 6px; border-radius: 99px; background: var(--line); color: var(--text); font-size: 12px; }
.fields { display: flex; flex-wrap: wrap; align-items: end; gap: 8px; }
.fields label { display: grid; flex: 1 1 140px; gap: 2px; color: var(--faint); font-size: 12px; }
.fields input, .fields select { font-size: 14px; }
.fields select { padding-block: 6px; }
.fields .broad { flex-basis: 100%; }
.fields textarea { font: 12px/1.6 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; resize: vertical; }
.card > p.faint { padding: 10px 16px; }
.card > .fields, .pager { padding: 12px 16px; border-top: 1px solid var(--line); }
.pager { justify-content: end; }
.bulk { position: sticky; top: 0; padding-block: 8px; border-radius: 10px 10px 0 0; background: var(--card); }
tr.left { background: var(--sunken); }
tr.left .badge { display: none; }
tr.left td:has(> .badge)::after { content: "No longer on this page"; display: block; max-width: 6em; font-size: 12px; color: var(--amber); }
/* Its text never wraps the bar, which would move the rows away under the pointer at the first tick. */
#ticked { flex: 1 1 0; min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.bulk label { cursor: pointer; }
.bulk input { margin-right: 8px; }
.bulk .buttons { margin-left: auto; }

table { width: 100%; border-collapse: collapse; }
th, td { padding: 9px 12px; text-align: left; }
th { color: var(--faint); font-size: 12px; font-weight: 500; white-space: nowrap; }
td { border-top: 1px solid var(--line); }
tr > :first-child { padding-left: 16px; }
tr > :last-child { padding-right: 16px; }
tr:has(:checked) { background: color-mix(in srgb, var(--accent) 7%, transparent); }
td input, td a { scroll-margin-top: 64px; }
td.main { width: 28%; max-width: 0; }
td.main:has(a.title:not(.value)), .halves td.main { width: 42%; }
td.main > .value { color: var(--text); font-weight: 600; }
.number, .action { text-align: right; white-space: nowrap; }
.number { font-variant-numeric: tabular-nums; }
.tick, .action { width: 1%; }
.tick { padding-right: 0; }
td button { padding: 2px 10px; font-size: 13px; }
td > progress { width: 100%; min-width: 64px; }
.line { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
code.line { color: var(--faint); }
.line.error { font-size: 13px; }

.chart { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 6px 8px; padding: 20px 16px 10px; color: var(--faint); font-size: 11px; }
.chart svg { width: 100%; height: 120px; overflow: visible; fill: var(--good-bar); }
.chart.failed svg { fill: var(--bad-bar); }
.chart path { stroke: var(--line); vector-effect: non-scaling-stroke; }
.chart .slot { fill: transparent; }
.chart g:hover .slot { fill: var(--line); }
.chart .x { display: flex; grid-column: 2; }
.chart .x span { flex: 0 0 25%; }
.chart .x :last-child { margin-left: -25%; text-align: right; }
.chart .y { display: flex; flex-direction: column; justify-content: space-between; margin: -8px 0; text-align: right; }

.facts { padding: 10px 16px; }
.facts div { display: grid; grid-template-columns: 116px minmax(0, 1fr); gap: 8px; padding: 5px 0; overflow-wrap: anywhere; }
.facts dt { color: var(--faint); }
.facts span.faint { float: right; font-size: 12px; line-height: 20px; }
.attempts { padding: 4px 16px; list-style: none; }
.attempts li { display: grid; gap: 4px; margin: 12px 0; padding-left: 12px; border-left: 3px solid var(--tone); }
.attempts p { overflow-wrap: anywhere; }
.attempts .fields { margin-top: 4px; }
.attempts pre { margin-top: 6px; border-radius: 7px; background: var(--sunken); }
.log { max-height: 480px; padding: 10px 16px; overflow: auto; list-style: none; }
.log code { white-space: pre-wrap; overflow-wrap: anywhere; }
.message { max-height: 240px; overflow: auto; white-space: pre-wrap; overflow-wrap: anywhere; }

.graph { padding: 20px 8px; overflow-x: auto; }
.graph ol { min-width: min-content; list-style: none; }
.graph svg { display: block; width: 100%; height: 36px; fill: none; stroke: var(--faint); stroke-width: 1.5; }
.graph path { vector-effect: non-scaling-stroke; }
.graph path.unreached { stroke: var(--edge); stroke-dasharray: 4 4; }
.level { display: grid; grid-auto-columns: minmax(150px, 1fr); grid-auto-flow: column; justify-items: center; }
.level.wide { display: flex; flex-wrap: wrap; justify-content: center; gap: 8px; padding: 8px; border-radius: 12px; background: var(--sunken); }
.wide > .step { flex: 0 1 140px; background: var(--card); }
.step {
  display: grid; align-content: start; justify-items: center; width: calc(100% - 16px); max-width: 270px; padding: 7px 10px 9px;
  border: 1.5px solid color-mix(in srgb, var(--tone) 60%, var(--card)); border-radius: 9px; text-align: center;
}
.step.unreached { border-color: var(--edge); border-style: dashed; }
.step .kind { color: var(--faint); font-size: 11px; overflow-wrap: anywhere; }
.step .counts { display: flex; flex-wrap: wrap; justify-content: center; gap: 4px; margin-top: 3px; font-size: 12px; }
`;
