import type { Awaitable, Backend } from "@strandwork/core/internal";
import type { Subject } from "@strandwork/core/testing";

export type Source =
  | { subject: () => Awaitable<Subject>; backend?: undefined }
  | {
      /** Gives a backend on a new, empty store. Each case gets one, which all its clients share. */
      backend: () => Awaitable<Backend>;
      subject?: undefined;
    };

/** The same backend as a plain object, so that a case can spread it even if it is an instance of a class. */
export function plain(backend: Backend): Backend {
  const members: Record<string, unknown> = {};
  for (let layer = backend; layer && layer !== Object.prototype; layer = Object.getPrototypeOf(layer)) {
    for (const key of Object.getOwnPropertyNames(layer)) {
      const member = Reflect.get(backend, key);
      if (key !== "constructor") members[key] = typeof member === "function" ? member.bind(backend) : member;
    }
  }
  return members as unknown as Backend;
}

async function subjectOfFactory(create: () => Awaitable<Backend>): Promise<Subject> {
  let backend = await create();
  return {
    connect: () => ({ ...plain(backend), close: async () => {} }),
    async clear() {
      await backend.close();
      backend = await create();
    },
    destroy: () => backend.close(),
  };
}

export async function openSubject(source: Source): Promise<Subject> {
  if (typeof source.subject === "function") return source.subject();
  if (typeof source.backend === "function") return subjectOfFactory(source.backend);
  throw new TypeError("The conformance suite needs a `subject` or a `backend` function");
}
