import { type InfiniteData, type QueryKey, useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type Page, POLL_MS, polling } from "../api.ts";
import { Loaded } from "./states.tsx";

type Props<T> = {
  queryKey: QueryKey;
  read(cursor: string | undefined): Promise<Page<T>>;
  /** The pause between reads, if some items are costly to read. */
  pauseMs?(items: T[]): number;
  empty: ReactNode;
  children(items: T[]): ReactNode;
};

/** A list that keeps itself up to date, and grows a page at a time. */
export function Paged<T>({ queryKey, read, pauseMs, empty, children }: Props<T>): ReactNode {
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => read(pageParam || undefined),
    initialPageParam: "",
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval: polling<InfiniteData<Page<T>>>(
      ({ pages }) => pauseMs?.(pages.flatMap((page) => page.items)) ?? POLL_MS.idle,
    ),
  });
  return (
    <Loaded query={query}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : !query.hasNextPage && empty}
          {query.hasNextPage && (
            <button
              type="button"
              className="more"
              aria-busy={query.isFetchingNextPage}
              onClick={() => query.isFetchingNextPage || query.fetchNextPage()}
            >
              Show more
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
