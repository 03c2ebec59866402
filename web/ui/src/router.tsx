import { createBrowserRouter } from "react-router";
import { CasesPage, loadCases } from "./cases/CasesPage";
import { Editor } from "./editor/Editor";
import { loadWorkspace, Workspace } from "./editor/Workspace";
import { EvalsPage } from "./evals/EvalsPage";
import { InboxPage } from "./inbox/InboxPage";
import { loadQuestion, QuestionFailure, QuestionPage } from "./inbox/QuestionPage";
import { loadMemory, MemoryPage } from "./memory/MemoryPage";
import { ConnectionsPage, loadConnections } from "./pages/ConnectionsPage";
import { FailurePage } from "./pages/FailurePage";
import { GraphsPage, loadGraphs } from "./pages/GraphsPage";
import { Shell } from "./pages/Shell";
import { loadLoneRun, LoneRunPage } from "./run/LoneRunPage";
import { loadRun, RunPage } from "./run/RunPage";
import { loadRuns, RunsPage } from "./run/RunsPage";
import { loadVersions, VersionsPage } from "./versions/VersionsPage";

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
        { path: "runs/:id", loader: loadLoneRun, Component: LoneRunPage },
        {
          path: "graphs/:name",
          loader: loadWorkspace,
          // Loading again would replace the draft, and its unsaved edits with it.
          shouldRevalidate: ({ currentParams, nextParams }) => currentParams.name !== nextParams.name,
          Component: Workspace,
          children: [
            {
              // A page that fails inside the workspace leaves the draft and its toolbar standing.
              ErrorBoundary: FailurePage,
              children: [
                { index: true, Component: Editor },
                { path: "runs", loader: loadRuns, Component: RunsPage },
                { path: "runs/:id", loader: loadRun, Component: RunPage },
                { path: "cases", loader: loadCases, Component: CasesPage },
                { path: "evals/*", Component: EvalsPage },
                { path: "memory", loader: loadMemory, Component: MemoryPage },
                { path: "versions", loader: loadVersions, Component: VersionsPage },
              ],
            },
          ],
        },
      ],
    },
  ]);
}
