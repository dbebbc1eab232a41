import { shownJson } from "@strandwork/core/internal";
import type { Child } from "hono/jsx";
import { bounded, clip, label, number, relative, utc } from "../format.js";
import type { Query } from "../query.js";
import { useHref } from "../view.js";

interface LinkProps {
  to: string;
  query?: Query;
  class?: string;
  current?: boolean;
  children: Child;
}

export const Link = ({ to, query, current, children, ...rest }: LinkProps) => (
  <a href={useHref(to, query)} aria-current={current ? "true" : undefined} {...rest}>
    {children}
  </a>
);

export const JobLink = ({ id }: { id: string }) => <Link to={`/jobs/${id}`}>#{id}</Link>;

export const WorkerLink = ({ id }: { id: string }) => (
  <Link to="/workers" query={{ id }} class="value">
    {id}
  </Link>
);

/** A user's name or key, as a link to its jobs. */
export const FilterLink = ({ field, value }: { field: string; value: string }) => (
  <Link to="/jobs" query={{ [field]: value }} class="value">
    {value}
  </Link>
);

/** `atLeast` is for a count that was taken from a sample. */
export const CountLink = ({ count, query, atLeast }: { count: number; query: Query; atLeast?: boolean }) =>
  count ? (
    <Link to="/jobs" query={query}>
      {atLeast ? `${number(count)}+` : bounded(count)}
    </Link>
  ) : (
    <span class="faint">0</span>
  );

export const None = () => <span class="faint none">–</span>;

export const Badge = ({ state }: { state: string }) => <span class={`badge ${state}`}>{label(state)}</span>;

export const Time = ({ at }: { at: Date | null }) =>
  at ? (
    <time datetime={at.toISOString()} title={utc(at)}>
      {relative(at)}
    </time>
  ) : (
    <None />
  );

export const Heading = ({ title, note, children }: { title: Child; note?: Child; children?: Child }) => (
  <div class="heading">
    <div>
      <h1>{title}</h1>
      {note && <p>{note}</p>}
    </div>
    <div class="buttons">{children}</div>
  </div>
);

export const Card = ({ title, aside, children }: { title: string; aside?: Child; children: Child }) => (
  <section class="card" data-key={title}>
    <header>
      <h2>{title}</h2>
      {aside && <div class="aside">{aside}</div>}
    </header>
    {children}
  </section>
);

export const Empty = ({ children }: { children: Child }) => <p class="empty">{children}</p>;

const longestShown = 100_000;

/** `whole` is the page that has all of a long value. */
export function Json({ value, whole }: { value: unknown; whole: string }) {
  if (value === undefined) return <Empty>None</Empty>;
  const text = shownJson(value, 2) ?? "";
  return (
    <>
      <pre>{clip(text, longestShown)}</pre>
      {text.length > longestShown && (
        <p class="faint">
          This is only its start. <Link to={whole}>Read all {number(text.length)} characters</Link>
        </p>
      )}
    </>
  );
}

/** Leaves out the facts that have no value. */
export const Facts = ({ facts }: { facts: Record<string, Child> }) => (
  <dl class="facts">
    {Object.entries(facts)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => (
        <div data-key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

/** `fraction` is from 0 to 1. */
export const Meter = ({ fraction, name }: { fraction: number; name: string }) => (
  <progress max={1000} value={Math.round(Math.min(1, Math.max(0, fraction)) * 1000)} aria-label={name} />
);
