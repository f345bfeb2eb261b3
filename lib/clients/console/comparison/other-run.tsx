import { useQuery } from "@tanstack/react-query";
import type { ReactNode, SyntheticEvent } from "react";
import { api, type Run, unwrap } from "../api.ts";
import { useAddress } from "../parts/address.ts";
import { whenText } from "../parts/quantities.tsx";

const MOST_OFFERED = 20;

/** Offers the protocol's latest runs. Any other is reached by its id. */
export function OtherRun({ run, chosen }: { run: Run; chosen: string | undefined }): ReactNode {
  const address = useAddress();
  const query = { protocol: run.protocol, limit: MOST_OFFERED };
  const { data } = useQuery({
    queryKey: ["runs", "comparable", query],
    queryFn: () => unwrap(api.GET("/v1/runs", { params: { query } })),
  });
  const others = data?.items.filter(({ id }) => id !== run.id) ?? [];

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    address.change({ with: String(new FormData(event.currentTarget).get("id")).trim() });
    event.currentTarget.reset();
  }

  return (
    <form className="row" onSubmit={submit}>
      <label className="row other-run">
        Compare with
        <select value={chosen ?? ""} onChange={({ target }) => address.change({ with: target.value })}>
          {!others.some(({ id }) => id === chosen) && <option value={chosen ?? ""}>{chosen ?? "Choose a run"}</option>}
          {others.map(({ id, revision, status, createdAt }) => (
            <option key={id} value={id}>
              {id.slice(0, 12)}: {revision > 0 ? `revision ${revision}` : "not published"},{" "}
              {status.replaceAll("_", " ")}, {whenText(createdAt)}
            </option>
          ))}
        </select>
      </label>
      <input name="id" required aria-label="Another run's id" placeholder="Another run's id" />
      <button type="submit">Compare</button>
    </form>
  );
}
