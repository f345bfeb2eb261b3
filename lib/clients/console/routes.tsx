import type { ReactNode } from "react";
import { Link, type RouteObject, useRouteError } from "react-router";
import { Empty, Failure, Loading } from "./parts/states.tsx";
import { Home } from "./shell/home.tsx";
import { Shell } from "./shell/shell.tsx";

/** Each page is loaded when it is first opened, since the editor, the graph and the plots are large. */
function page(path: string, load: () => Promise<{ default: () => ReactNode }>): RouteObject {
  return { path, lazy: async () => ({ Component: (await load()).default }) };
}

function Crashed(): ReactNode {
  return <Failure error={useRouteError()} retry={() => location.reload()} />;
}

const PAGES: RouteObject[] = [
  { index: true, Component: Home },
  page("protocols", () => import("./protocol/list-page.tsx")),
  page("protocols/:name", () => import("./protocol/page.tsx")),
  page("runs", () => import("./run/list-page.tsx")),
  page("runs/:id", () => import("./run/page.tsx")),
  page("experiments", () => import("./experiment/list-page.tsx")),
  page("experiments/:name", () => import("./experiment/page.tsx")),
  page("backlogs", () => import("./backlog/list-page.tsx")),
  page("backlogs/:name", () => import("./backlog/page.tsx")),
  page("inbox", () => import("./inbox/page.tsx")),
  {
    path: "*",
    element: (
      <Empty title="There is no such page">
        <Link to="/runs">See the runs</Link>
      </Empty>
    ),
  },
];

export const ROUTES: RouteObject[] = [
  { Component: Shell, HydrateFallback: Loading, children: [{ ErrorBoundary: Crashed, children: PAGES }] },
];
