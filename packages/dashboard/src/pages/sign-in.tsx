import { Brand, Document } from "../components/layout.js";

/** The form sends the rest of the address again, so that a link leads where it was meant to. */
export function signInPage(query: URLSearchParams): string {
  const wrong = query.has("token");
  return String(
    <Document title="Sign in">
      <main>
        <form class="problem">
          <h1 class="brand">
            <Brand />
          </h1>
          <p class={wrong ? "error" : undefined}>
            {wrong ? "That token is wrong." : "Open the address that the dashboard printed, or enter its token."}
          </p>
          {[...query].map(([name, value]) => name !== "token" && <input type="hidden" name={name} value={value} />)}
          <label>
            Token
            <input type="password" name="token" required autofocus />
          </label>
          <button type="submit" class="primary">
            Sign in
          </button>
        </form>
      </main>
    </Document>,
  );
}
