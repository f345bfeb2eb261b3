import type { ConsortClient } from "../../client/index.ts";
import type { Send, Session } from "./session.ts";

export type Page<T> = { items: T[]; nextCursor: string | null };
type Paging = { limit: number; cursor?: string };

const PAGE_SIZE = 100;

/** A list as one page of up to `most` items. The API's own pages may be short or empty before the end. */
export async function readPages<T>(
  session: Session,
  send: (client: ConsortClient, paging: Paging) => ReturnType<Send<Page<T>>>,
  most: number = Number.POSITIVE_INFINITY,
): Promise<Page<T>> {
  const items: T[] = [];
  let cursor: string | undefined;
  do {
    const paging = { limit: Math.min(PAGE_SIZE, most - items.length), cursor };
    const page = await session.request((client) => send(client, paging));
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined && items.length < most);
  return { items, nextCursor: cursor ?? null };
}
