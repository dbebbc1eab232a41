import { mysql } from "@strandwork/adapter-mysql";
import { postgres } from "@strandwork/adapter-postgres";
import { sqlite } from "@strandwork/adapter-sqlite";

export function backendFor(url, options = {}) {
  if (/^postgres(ql)?:\/\//.test(url)) return postgres({ url, ...options });
  if (/^(mysql|mariadb):\/\//.test(url)) return mysql({ url, ...options });
  if (/^(sqlite3?|file):/i.test(url)) return sqlite({ url, ...options });
  throw new Error("DATABASE_URL must start with postgres://, postgresql://, mysql://, mariadb:// or sqlite:");
}
