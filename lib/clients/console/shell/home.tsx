import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Navigate } from "react-router";
import { api } from "../api.ts";
import { Loading } from "../parts/states.tsx";

/** Leads to the runs or, for a key that may not list them, such as an operator's, to the inbox. */
export function Home(): ReactNode {
  const { data: status, isPending } = useQuery({
    queryKey: ["runs", "access"],
    queryFn: async () => (await api.GET("/v1/runs", { params: { query: { limit: 1 } } })).response.status,
    retry: false,
  });
  return isPending ? <Loading /> : <Navigate to={status === 403 ? "/inbox" : "/runs"} replace />;
}
