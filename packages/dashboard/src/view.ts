import { type Child, createContext, useContext } from "hono/jsx";
import { type Query, withQuery } from "./query.js";
import type { Reader } from "./reader.js";

export interface View {
  base: string;
  readOnly: boolean;
  signsOut?: boolean;
}

export const ViewContext = createContext<View>({ base: "", readOnly: true });

export const useReadOnly = () => useContext(ViewContext).readOnly;
export const useHref = (path: string, query?: Query) => useContext(ViewContext).base + withQuery(path, query);

export interface Rendered {
  title: string;
  body: Child;
  status?: 400 | 404 | 409 | 500 | 501 | 503;
}

/** `query` also holds the path's parameters. `refresh` is a live update, which nobody is waiting for. */
export type Page = (read: Reader, query: Query, refresh: boolean) => Promise<Rendered>;
