import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { createClient } from "../../client/index.ts";
import { unwrap } from "../api.ts";
import { Failure } from "../parts/states.tsx";
import { unsaved } from "../parts/unsaved.ts";
import { setKey } from "../session.ts";

async function tryKey(apiKey: string): Promise<void> {
  if (!/^[\x20-\x7e]+$/.test(apiKey)) throw new Error("That is not an API key.");
  const reply = createClient({ url: location.origin, apiKey }).GET("/v1/runs", { params: { query: { limit: 1 } } });
  // A 403 still means a valid key, such as an operator's, which opens the inbox.
  if ((await reply).response.status !== 403) await unwrap(reply);
  setKey(apiKey);
}

export function SignIn(): ReactNode {
  const [key, setTyped] = useState("");
  const signIn = useMutation({ mutationFn: tryKey });
  return (
    <main className="sign-in">
      <title>Sign in · Consort</title>
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate(key.trim());
        }}
      >
        <h1>Sign in to Consort</h1>
        {unsaved.size > 0 && (
          <p className="notice warn">
            Your key stopped working. Sign in without reloading to keep your unsaved changes.
          </p>
        )}
        <label className="field">
          API key
          <input
            type="password"
            autoComplete="off"
            required
            value={key}
            onChange={(event) => setTyped(event.target.value)}
          />
        </label>
        {signIn.error && <Failure error={signIn.error} />}
        <button type="submit" className="primary" disabled={signIn.isPending}>
          Sign in
        </button>
        <p className="muted">
          On your own machine, open the link that <code>consort serve</code> prints. The key stays in this tab.
        </p>
      </form>
    </main>
  );
}
