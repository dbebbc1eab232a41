import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import { script } from "../browser/script.js";
import { styles } from "../browser/styles.js";
import { label } from "../format.js";
import { type Rendered, type View, ViewContext } from "../view.js";

const sections = ["overview", "jobs", "pipelines", "schedules", "keys", "tenants", "tags", "workers", "locks"];
const strands = "M3 7c8 0 10 10 18 10M3 17c8 0 10-10 18-10M3 12h3m12 0h3";
const icon = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="${strands}" fill="none" stroke="#5b63e6" stroke-width="2.6" stroke-linecap="round"/></svg>`,
)}`;

export const Brand = () => (
  <>
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={strands} />
    </svg>
    Strandwork
  </>
);

export const Document = ({ title, children }: { title: string; children: Child }) => (
  <>
    {raw("<!doctype html>")}
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title} · Strandwork</title>
        <link rel="icon" href={icon} />
        {raw(`<style>${styles}</style>`)}
      </head>
      <body>{children}</body>
    </html>
  </>
);

const Header = ({ base, readOnly, signsOut, path }: View & { path: string }) => (
  <header class="top">
    <a class="brand" href={`${base}/`}>
      <Brand />
    </a>
    <nav aria-label="Sections">
      {sections.map((name) => (
        <a
          href={`${base}/${name === "overview" ? "" : name}`}
          aria-current={(path.split("/")[1] || "overview") === name ? "page" : undefined}
        >
          {label(name)}
        </a>
      ))}
    </nav>
    {readOnly && <span class="badge">Read-only</span>}
    <button type="button" id="live" title="Pause or resume live updates" hidden>
      Live
    </button>
    {signsOut && (
      <button type="button" id="sign-out" data-to={`${base}/sign-out`}>
        Sign out
      </button>
    )}
  </header>
);

const Confirmation = () => (
  <dialog id="confirm" aria-labelledby="question" aria-describedby="details warning">
    <form method="dialog">
      <h2 id="question">Are you sure?</h2>
      <ul id="details" />
      <p id="warning" />
      <div class="buttons">
        <button type="submit" value="no" autofocus>
          Go back
        </button>
        <button type="submit" value="yes" id="proceed" class="primary" />
      </div>
    </form>
  </dialog>
);

export function renderPage({ title, body }: Rendered, view: View, path: string, mainOnly: boolean): string {
  const main = (
    <main id="main" tabindex={-1}>
      {body}
    </main>
  );
  const whole = (
    <Document title={title}>
      <a class="skip" href="#main">
        Skip to content
      </a>
      <Header {...view} path={path} />
      <p id="stale" role="alert" hidden />
      <noscript>
        <p>JavaScript is off, so this page does not update, and its actions do nothing.</p>
      </noscript>
      {main}
      <div id="toast" role="status" />
      <Confirmation />
      {raw(`<script type="module">${script}</script>`)}
    </Document>
  );
  return String(<ViewContext.Provider value={view}>{mainOnly ? main : whole}</ViewContext.Provider>);
}
