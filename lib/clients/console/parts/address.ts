import { useMemo } from "react";
import { useSearchParams } from "react-router";

type Changes = Record<string, string | undefined>;

type Address = {
  get(name: string): string | undefined;
  /** A link's target: this page, with some of its query changed. An empty value removes a name. */
  with(changes: Changes): { search: string };
  change(changes: Changes): void;
};

/** Keeps a page's selections in the URL's query, so that they survive a reload and can be shared. */
export function useAddress(): Address {
  const [params, setParams] = useSearchParams();
  return useMemo((): Address => {
    function changed(changes: Changes): URLSearchParams {
      const next = new URLSearchParams(params);
      for (const [name, value] of Object.entries(changes)) {
        if (value) next.set(name, value);
        else next.delete(name);
      }
      return next;
    }
    return {
      get: (name) => params.get(name) || undefined,
      with: (changes) => ({ search: changed(changes).toString() }),
      change: (changes) => setParams(changed(changes), { replace: true, preventScrollReset: true }),
    };
  }, [params, setParams]);
}
