import { Brand, Document } from "../components/layout.js";

export const signInPage = (wrong: boolean) =>
  String(
    <Document title="Sign in">
      <main>
        <form class="problem">
          <h1 class="brand">
            <Brand />
          </h1>
          <p class={wrong ? "error" : undefined}>
            {wrong ? "That token is wrong." : "Open the address that the dashboard printed, or enter its token."}
          </p>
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
