import type { Child } from "hono/jsx";
import { useHref, useReadOnly } from "../view.js";
import { Field } from "./controls.js";

interface Props {
  action: string;
  /** The form's accessible name. */
  label: string;
  /** That of the key's field. */
  title: string;
  keys: string[];
}

function KeyForm({
  action,
  label,
  submit,
  children,
}: Pick<Props, "action" | "label"> & { submit: string; children: Child }) {
  const href = useHref(`/actions/${action}`);
  if (useReadOnly()) return null;
  // Without JavaScript, this method sends nothing. The default would reload the page as if the action had been taken.
  return (
    <form class="fields" method="dialog" autocomplete="off" data-action={href} aria-label={label}>
      {children}
      <button type="submit">{submit}</button>
    </form>
  );
}

export const LimitForm = ({ action, label, title, keys }: Props) => (
  <KeyForm action={action} label={label} submit="Set limit">
    <Field name="key" title={title} suggestions={keys} />
    <label>
      Jobs at once
      <input name="limit" type="number" min={0} required />
    </label>
  </KeyForm>
);

export const PauseForm = ({ action, label, title, keys, submit }: Props & { submit: string }) => (
  <KeyForm action={action} label={label} submit={submit}>
    <Field name="key" title={title} suggestions={keys} listId="pause-list" />
    <label>
      For
      <input name="duration" placeholder="30s, 5m or 2h" required />
    </label>
  </KeyForm>
);
