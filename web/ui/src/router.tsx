import { createBrowserRouter } from "react-router";
import type { pages } from "./graphPages";
import { InboxPage } from "./inbox/InboxPage";
import { loadQuestion, QuestionFailure, QuestionPage } from "./inbox/QuestionPage";
import { ConnectionsPage, loadConnections } from "./pages/ConnectionsPage";
import { FailurePage } from "./pages/FailurePage";
import { GraphsPage, loadGraphs } from "./pages/GraphsPage";
import { Shell } from "./pages/Shell";
import { loadRuns, RunsPage } from "./run/RunsPage";

const graphPages = () => import("./graphPages");
const graphPage = (name: keyof typeof pages) => async () => (await graphPages()).pages[name];

/** Fetches the canvas ahead of its first use. The inbox, which may be on a phone, does without. */
export function preloadCanvas() {
  // The page that needs it will say what went wrong.
  if (!location.pathname.startsWith("/inbox")) graphPages().catch(() => undefined);
}

export function makeRouter() {
  return createBrowserRouter([
    {
      ErrorBoundary: FailurePage,
      hydrateFallbackElement: <></>,
      children: [
        {
          Component: Shell,
          children: [
            { index: true, loader: loadGraphs, Component: GraphsPage },
            { path: "runs", loader: loadRuns, Component: RunsPage },
            {
              path: "inbox",
              Component: InboxPage,
              children: [
                {
                  path: ":run/:question",
                  loader: loadQuestion,
                  Component: QuestionPage,
                  ErrorBoundary: QuestionFailure,
                },
              ],
            },
            { path: "connections", loader: loadConnections, Component: ConnectionsPage },
            { path: "keys", lazy: () => import("./team/KeysPage") },
            { path: "people", lazy: () => import("./team/PeoplePage") },
            { path: "audit", lazy: () => import("./team/AuditPage") },
            { path: "account", lazy: () => import("./team/AccountPage") },
            { path: "*", Component: FailurePage },
          ],
        },
        { path: "runs/:id", lazy: graphPage("loneRun") },
        {
          path: "graphs/:name",
          lazy: graphPage("workspace"),
          // Loading again would replace the draft, and its unsaved edits with it.
          shouldRevalidate: ({ currentParams, nextParams }) => currentParams.name !== nextParams.name,
          children: [
            {
              // A page that fails inside the workspace leaves the draft and its toolbar standing.
              ErrorBoundary: FailurePage,
              children: [
                { index: true, lazy: graphPage("editor") },
                { path: "runs", loader: loadRuns, Component: RunsPage },
                { path: "runs/:id", lazy: graphPage("run") },
                { path: "cases", lazy: graphPage("cases") },
                { path: "evals/*", lazy: graphPage("evals") },
                { path: "memory", lazy: graphPage("memory") },
                { path: "versions", lazy: graphPage("versions") },
              ],
            },
          ],
        },
      ],
    },
  ]);
}
