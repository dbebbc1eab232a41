import type { Query } from "../query.js";
import { useHref, useReadOnly } from "../view.js";
import { Link } from "./basics.js";

interface ActionProps {
  action: string;
  query: Query;
  label: string;
  /** What it acts on, as in "Destroy job 7". */
  subject: string;
  /** Tells it apart in the question, as its holder does for a lock. */
  detail?: string;
  /** Makes it ask first. */
  warning?: string;
  primary?: boolean;
  /** Where to go afterwards, if this page will be gone. */
  leaveTo?: string;
}

export function ActionButton({ action, query, label, subject, detail, warning, primary, leaveTo }: ActionProps) {
  const href = useHref(`/actions/${action}`, query);
  const next = useHref(leaveTo ?? "");
  if (useReadOnly()) return null;
  return (
    <button
      type="button"
      class={primary ? "primary" : undefined}
      aria-label={`${label} ${subject}`}
      data-key={href}
      data-action={href}
      data-subject={subject}
      data-detail={detail}
      data-warning={warning}
      data-next={leaveTo && next}
    >
      {label}
    </button>
  );
}

export const ResumeQueue = ({ queue }: { queue: string }) => (
  <ActionButton action="queues/resume" query={{ queue }} label="Resume" subject={`the queue “${queue}”`} />
);

/** `options` has the text for each value. */
export const Select = ({
  name,
  title,
  value = "",
  options,
}: {
  name: string;
  title: string;
  value?: string;
  options: Record<string, string>;
}) => (
  <label data-key={name}>
    {title}
    <select name={name}>
      {Object.entries(options).map(([one, text]) => (
        <option value={one} selected={one === value}>
          {text}
        </option>
      ))}
    </select>
  </label>
);

interface FieldProps {
  name: string;
  title: string;
  value?: string;
  suggestions: string[];
  /** For a page that has two fields of one name. */
  listId?: string;
}

export const Field = ({ name, title, value, suggestions, listId = `${name}-list` }: FieldProps) => (
  <>
    <label data-key={name}>
      {title}
      <input name={name} value={value} list={listId} autocomplete="off" autocapitalize="off" spellcheck={false} />
    </label>
    <datalist id={listId}>
      {[...new Set(suggestions)].sort().map((one) => (
        <option value={one} />
      ))}
    </datalist>
  </>
);

/** Each of `pages` is the query that leads there. */
export function Pager({ to, pages }: { to: string; pages: Record<string, Query | false> }) {
  const links = Object.entries(pages).filter((page): page is [string, Query] => page[1] !== false);
  if (!links.length) return null;
  return (
    <nav class="pager buttons" aria-label="Pages">
      {links.map(([text, query]) => (
        <Link to={to} query={query} class="button">
          {text}
        </Link>
      ))}
    </nav>
  );
}
