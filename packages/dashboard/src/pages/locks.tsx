import { Heading, Time } from "../components/basics.js";
import { ActionButton } from "../components/controls.js";
import { Table } from "../components/table.js";
import { number } from "../format.js";
import type { Page } from "../view.js";

const shown = 500;

export const locks: Page = async (read) => {
  const held = await read.locks();
  const note =
    held.length > shown ? `The first ${shown} of ${number(held.length)}, by name.` : "Named locks that are held now.";
  return {
    title: "Locks",
    body: (
      <>
        <Heading title="Locks" note={note} />
        <div class="card">
          <Table
            rows={held.slice(0, shown)}
            keyOf={(lock) => lock.name}
            empty="No lock is held."
            columns={[
              { title: "Lock", kind: "main", cell: ({ name }) => <bdi class="title">{name}</bdi> },
              { title: "Owner", cell: ({ owner }) => <bdi class="value">{owner}</bdi> },
              { title: "Fencing token", kind: "number", cell: ({ token }) => token },
              { title: "Acquired", kind: "number", cell: ({ acquiredAt }) => <Time at={acquiredAt} /> },
              { title: "Expires", kind: "number", cell: ({ expiresAt }) => <Time at={expiresAt} /> },
              {
                title: "Action",
                kind: "action",
                cell: ({ name, owner, token }) => (
                  <ActionButton
                    action="locks/release"
                    query={{ name, fence: String(token) }}
                    label="Release"
                    subject={`the lock “${name}”`}
                    detail={`Held by ${owner}, with fencing token ${token}`}
                    warning="Its holder may go on working until its next renewal."
                  />
                ),
              },
            ]}
          />
        </div>
      </>
    ),
  };
};
