import type { ReactNode } from "react";
import { Navigate } from "react-router";
import { hasScope, useMe } from "../me.ts";
import { Loaded } from "../parts/states.tsx";

/** Leads to the runs or, for a key that may not list them, such as an operator's, to the inbox. */
export function Home(): ReactNode {
  return (
    <Loaded query={useMe()}>
      {(me) => <Navigate to={hasScope(me, "read") || hasScope(me, "run") ? "/runs" : "/inbox"} replace />}
    </Loaded>
  );
}
