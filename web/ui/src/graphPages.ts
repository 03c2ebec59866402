// The pages that draw a graph, and those beside them. They are one chunk, so that none fails to load over unsaved work.
import { CasesPage, loadCases } from "./cases/CasesPage";
import { Editor } from "./editor/Editor";
import { loadWorkspace, Workspace } from "./editor/Workspace";
import { EvalsPage } from "./evals/EvalsPage";
import { loadMemory, MemoryPage } from "./memory/MemoryPage";
import { loadLoneRun, LoneRunPage } from "./run/LoneRunPage";
import { loadRun, RunPage } from "./run/RunPage";
import { loadVersions, VersionsPage } from "./versions/VersionsPage";

export const pages = {
  workspace: { loader: loadWorkspace, Component: Workspace },
  editor: { Component: Editor },
  run: { loader: loadRun, Component: RunPage },
  loneRun: { loader: loadLoneRun, Component: LoneRunPage },
  cases: { loader: loadCases, Component: CasesPage },
  evals: { Component: EvalsPage },
  memory: { loader: loadMemory, Component: MemoryPage },
  versions: { loader: loadVersions, Component: VersionsPage },
};
