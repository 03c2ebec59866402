import { useEffect } from "react";
import { Outlet, useLoaderData, type LoaderFunctionArgs } from "react-router";
import { api, body } from "../api/client";
import { getDraft } from "../api/graphs";
import { followMoves } from "../try/pins";
import { trialOf } from "../try/trial";
import { autosave } from "./autosave";
import { ConflictDialog } from "./ConflictDialog";
import { createDraft, DraftContext } from "./draft";
import { LeaveGuard } from "./LeaveGuard";
import { SaveTrouble } from "./SaveState";
import { Toolbar } from "./Toolbar";

export async function loadWorkspace({ params }: LoaderFunctionArgs) {
  const [stored, { types }, { connections }] = await Promise.all([
    getDraft(params.name ?? ""),
    body(api.GET("/node-types")),
    body(api.GET("/connections")),
  ]);
  return { name: stored.name, draft: createDraft(stored, types, connections) };
}

/** One graph: its editor and its runs. The draft lives here, so looking at a run loses no edit. */
export function Workspace() {
  const { name, draft } = useLoaderData<typeof loadWorkspace>();
  useEffect(() => autosave(draft), [draft]);
  useEffect(() => followMoves(draft, trialOf(name)), [draft, name]);
  return (
    <DraftContext key={name} value={draft}>
      <title>{`${name} · Tenon`}</title>
      <div className="workspace">
        <Toolbar />
        <Outlet />
      </div>
      <SaveTrouble />
      <ConflictDialog />
      <LeaveGuard />
    </DraftContext>
  );
}
