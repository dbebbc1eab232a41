import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { parse, serialize } from "hono/utils/cookie";
import { signInPage } from "./pages/sign-in.js";
import { securityHeaders } from "./security.js";

const digest = (text: string) => createHash("sha256").update(text).digest();
const same = (given: string | null | undefined, secret: string) => timingSafeEqual(digest(given ?? ""), digest(secret));
const queryOf = (url: string) => new URLSearchParams(url.replace(/^[^?]*/, ""));
/** A token has no spaces, but one that is pasted often does. */
const tokenIn = (url: string) => queryOf(url).get("token")?.trim() ?? null;
const cookieOptions = { httpOnly: true, sameSite: "Lax", path: "/" } as const;

/** Lets in whoever shows the token: in the address, as a bearer token, or by the cookie that the address earns. */
export class TokenGate {
  readonly #token: string;
  readonly #cookie: { name: string; value: string };

  constructor(token: string) {
    const derive = (purpose: string) => createHmac("sha256", token).update(purpose).digest("hex");
    this.#token = token;
    // A host's ports share their cookies, so two dashboards need different names.
    this.#cookie = { name: `strandwork_${derive("name").slice(0, 8)}`, value: derive("value") };
  }

  authorize({ url, headers }: Request): true | Response {
    const { name, value } = this.#cookie;
    const known =
      same(tokenIn(url), this.#token) ||
      same(headers.get("authorization")?.match(/^Bearer (.+)$/i)?.[1], this.#token) ||
      same(parse(headers.get("cookie") ?? "", name)[name], value);
    if (known) return true;
    return new Response(signInPage(queryOf(url)), {
      status: 401,
      headers: { ...securityHeaders, "content-type": "text/html; charset=UTF-8", "www-authenticate": "Bearer" },
    });
  }

  cookieFor(url: string): string | undefined {
    if (!same(tokenIn(url), this.#token)) return;
    return serialize(this.#cookie.name, this.#cookie.value, cookieOptions);
  }

  get signOutCookie(): string {
    return serialize(this.#cookie.name, "", { ...cookieOptions, maxAge: 0 });
  }
}
