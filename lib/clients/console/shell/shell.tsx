import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import { NavLink, Outlet, useLocation } from "react-router";
import { api, POLL_MS, polling, queries, unwrap } from "../api.ts";
import icon from "../icon.svg";
import { mayDiscard } from "../parts/unsaved.ts";
import { setKey, useKey } from "../session.ts";
import { SignIn } from "./sign-in.tsx";
import { ThemePicker } from "./theme.tsx";

const SECTIONS = { runs: "Runs", protocols: "Protocols", experiments: "Experiments", backlogs: "Backlogs" };
const MOST_COUNTED = 20;

function InboxCount(): ReactNode {
  const { data } = useQuery({
    queryKey: ["parks", "count"],
    queryFn: () => unwrap(api.GET("/v1/parks", { params: { query: { state: "open", limit: MOST_COUNTED } } })),
    refetchInterval: polling(() => POLL_MS.idle),
  });
  if (!data?.items.length) return null;
  return <span className="count">{`${data.items.length}${data.nextCursor ? "+" : ""}`}</span>;
}

export function Shell(): ReactNode {
  const key = useKey();
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  // What one key read must not be shown to the next.
  useEffect(() => {
    if (key === null) queries.clear();
  }, [key]);
  // Navigating removes the focused link, so focus the page. Not on the first page, so that Tab starts at the top.
  const shown = useRef(pathname);
  useEffect(() => {
    const isFirst = shown.current === pathname || shown.current === "/";
    if (!isFirst && document.activeElement === document.body) main.current?.focus({ preventScroll: true });
    shown.current = pathname;
  }, [pathname]);
  if (key === null) return <SignIn />;

  return (
    <>
      <button type="button" className="skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <header className="bar">
        <span className="brand">
          <img src={icon} alt="" width="20" height="20" />
          Consort
        </span>
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([path, label]) => (
            <NavLink key={path} to={`/${path}`}>
              {label}
            </NavLink>
          ))}
          <NavLink to="/inbox">
            Inbox <InboxCount />
          </NavLink>
        </nav>
        <span className="row">
          <ThemePicker />
          <button type="button" onClick={() => mayDiscard() && setKey(null)}>
            Sign out
          </button>
        </span>
      </header>
      {/* Keyed, so that one protocol's or run's state never carries over to the next. */}
      <main ref={main} key={pathname} tabIndex={-1} className="page stack">
        <Outlet />
      </main>
    </>
  );
}
