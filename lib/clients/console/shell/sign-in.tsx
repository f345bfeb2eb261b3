import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { createClient } from "../../client/index.ts";
import { unwrap } from "../api.ts";
import { useKeptForms } from "../parts/kept.ts";
import { Failure } from "../parts/states.tsx";
import { setKey, whySignedOut } from "../session.ts";

async function tryKey(apiKey: string): Promise<void> {
  if (!/^[\x20-\x7e]+$/.test(apiKey)) throw new Error("That is not an API key.");
  await unwrap(createClient({ url: location.origin, apiKey }).GET("/v1/me"));
  setKey(apiKey);
}

export function SignIn(): ReactNode {
  const [key, setTyped] = useState("");
  const signIn = useMutation({ mutationFn: tryKey });
  const refusal = whySignedOut();
  const hasKeptText = useKeptForms().size > 0;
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
        {refusal && !signIn.error && (
          <p role="alert" className="notice warn">
            {refusal}.{hasKeptText && " Sign in again to go on with what you typed."}
          </p>
        )}
        <label className="field">
          API key
          <input
            type="password"
            autoComplete="off"
            required
            value={key}
            onChange={(event) => {
              setTyped(event.target.value);
              signIn.reset();
            }}
          />
        </label>
        {signIn.error && <Failure error={signIn.error} />}
        <button type="submit" className="primary">
          Sign in
        </button>
        <p className="muted">
          On your own machine, open the link that <code>consort serve</code> prints; each start makes a new one. The key
          stays in this tab.
        </p>
      </form>
    </main>
  );
}
