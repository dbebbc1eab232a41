import { createHash } from "node:crypto";
import { script } from "./browser/script.js";
import { styles } from "./browser/styles.js";

const hashOf = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

export const securityHeaders = {
  "content-security-policy": [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(styles)}`,
    "img-src data:",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "cache-control": "no-store",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/**
 * No form or link can set a header. Another site's script can if the application's CORS rules allow it, so the
 * browser's own word on where the request came from is checked too.
 */
export function comesFromDashboard({ headers, url }: Request): boolean {
  if (!headers.has("x-strandwork")) return false;
  const site = headers.get("sec-fetch-site");
  if (site) return site === "same-origin";
  const origin = headers.get("origin");
  return origin === null || (URL.canParse(origin) && new URL(origin).host === new URL(url).host);
}
