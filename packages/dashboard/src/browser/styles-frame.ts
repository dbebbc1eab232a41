/** Colours, plain elements, and what surrounds every page. */
export const frameStyles = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --sunken: #f2f4f7; --line: #e2e5ea; --edge: #c9ced7;
  --text: #191d26; --faint: #606979; --accent: #444cd0; --on-accent: #fff;
  --red: #bd2432; --amber: #8f5600; --green: #12734b; --blue: #1a5fc4; --violet: #7440c4; --teal: #0b6d7a;
  --good-bar: #36a97a; --bad-bar: #e5555f;
  --tone: var(--faint);
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e1015; --card: #171a21; --sunken: #1e222b; --line: #282d38; --edge: #3d4453;
    --text: #e7e9ee; --faint: #98a1b2; --accent: #9ca3ff; --on-accent: #12142b;
    --red: #ff8b92; --amber: #ecb557; --green: #58d09e; --blue: #7ab3ff; --violet: #c2a1ff; --teal: #5ccbd9;
  }
}
.failed, .halted, .silent, .overdue, .crashed, .expired, .refused, .rejected, .missed, .unserved, .lost, .misfit, .undoLeft { --tone: var(--red); }
.blocked, .paused, .cancelling, .unwinding, .late, .interrupted, .skipped { --tone: var(--amber); }
.completed, .alive { --tone: var(--green); }
.running, .in_progress { --tone: var(--blue); }
.ready, .pending { --tone: var(--teal); }
.held { --tone: var(--violet); }
.scheduled, .cancelled, .undone, .unreached, .retried, .unheld, .updated, .merged, .unknown { --tone: var(--faint); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 Inter, system-ui, sans-serif; }
h1, h2, p, pre, ol, ul, dl, dd { margin: 0; padding: 0; }
h1 { font-size: 22px; font-weight: 650; letter-spacing: -.015em; overflow-wrap: anywhere; }
h2 { font-size: 14px; font-weight: 600; }
strong { font-weight: 600; }
a { color: var(--accent); text-decoration: none; }
a:hover, p a { text-decoration: underline; text-underline-offset: 2px; }
code, pre { font: 12px/1.6 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
pre { padding: 12px 16px; max-height: 480px; overflow: auto; white-space: pre-wrap; overflow-wrap: anywhere; }
summary { width: fit-content; color: var(--faint); font-size: 13px; cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
nav a:focus-visible { outline-offset: -2px; }
main { max-width: 1280px; margin: 0 auto; padding: 24px 24px 64px; }
main:focus-visible { outline: none; }
main, .split > div { display: flex; flex-direction: column; gap: 16px; }

button, .button, input, select, textarea { font: inherit; color: var(--text); }
button, .button, select, textarea, input:not([type=checkbox]) {
  padding: 5px 12px; border: 1px solid var(--edge); border-radius: 7px; background: var(--card);
}
button, .button { font-weight: 500; white-space: nowrap; cursor: pointer; }
button:hover:enabled, .button:hover { background: var(--sunken); text-decoration: none; }
button:disabled, button[aria-disabled] { opacity: .45; cursor: default; }
button.primary, button.primary:hover:enabled { border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
input, select { min-width: 0; }
pre.whole { max-height: none; }
input[type=checkbox] { width: 16px; height: 16px; margin: 0; accent-color: var(--accent); vertical-align: -3px; }
.buttons { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }

.faint { color: var(--faint); font-weight: 400; }
.error { color: var(--red); }
.nowrap, time { white-space: nowrap; }
.value, .title { unicode-bidi: isolate; overflow-wrap: anywhere; }
.title { color: var(--text); font-weight: 600; }
.unseen, .skip:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.skip:focus { position: absolute; z-index: 2; margin: 8px; padding: 8px 12px; background: var(--card); }

.top {
  display: flex; align-items: center; gap: 0 12px; padding: 0 max(24px, 50% - 616px);
  border-bottom: 1px solid var(--line); background: var(--card);
}
.brand { display: flex; align-items: center; gap: 8px; margin-right: 12px; color: var(--text); font-size: 16px; font-weight: 650; }
.brand:hover { text-decoration: none; }
.brand svg { width: 24px; height: 24px; fill: none; stroke: var(--accent); stroke-width: 2.4; stroke-linecap: round; }
.top nav, .tabs { position: relative; display: flex; overflow-x: auto; scrollbar-width: none; }
.top nav { flex: 1; }
.top nav a, .tabs a { border-bottom: 2px solid transparent; color: var(--faint); font-weight: 500; white-space: nowrap; }
.top nav a { padding: 16px 12px 14px; }
.top nav a:hover, .tabs a:hover { color: var(--text); text-decoration: none; }
.top nav [aria-current], .tabs [aria-current] { border-color: var(--accent); color: var(--text); }
#sign-out { padding-inline: 4px; border: 0; color: var(--faint); font-size: 13px; }
#live { border-color: var(--line); border-radius: 99px; font-size: 13px; }
#live::before, .tiles span::before, .attention li::before {
  content: ""; display: inline-block; width: 8px; height: 8px; margin-right: 7px; border-radius: 50%; background: var(--tone);
}
#stale { position: sticky; top: 0; z-index: 1; padding: 8px 24px; background: var(--red); color: var(--card); text-align: center; }
noscript p { padding: 8px 24px; border-bottom: 1px solid var(--line); color: var(--amber); text-align: center; }
@media (scripting: none) { [data-action] { opacity: .45; } }
#toast:not(:empty) {
  position: fixed; inset: auto 16px 24px; width: fit-content; max-width: min(720px, 100% - 32px); margin: auto; padding: 10px 16px; overflow-wrap: anywhere;
  border: 1px solid var(--tone); border-left-width: 4px; border-radius: 8px; background: var(--card); box-shadow: 0 8px 30px #0003;
}
dialog { width: 440px; padding: 24px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); color: inherit; }
dialog::backdrop { background: #0008; }
dialog h2 { font-size: 17px; overflow-wrap: anywhere; }
dialog p { margin: 8px 0 20px; color: var(--faint); white-space: pre-line; }
dialog ul { max-height: 40vh; margin-top: 12px; overflow: auto; list-style: none; white-space: pre-wrap; overflow-wrap: anywhere; }
dialog ul:not(:empty) { padding: 8px 12px; border-radius: 7px; background: var(--sunken); }
dialog .buttons { justify-content: end; }
.problem { display: grid; justify-items: center; gap: 16px; margin: 12vh auto; text-align: center; overflow-wrap: anywhere; }
.problem label { display: flex; align-items: center; gap: 8px; }
`;
