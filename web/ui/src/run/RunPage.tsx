import { ReactFlowProvider } from "@xyflow/react";
import { useEffect } from "react";
import { useLoaderData, type LoaderFunctionArgs } from "react-router";
import { api, body } from "../api/client";
import type { Run } from "../api/contract";
import { checkDocument } from "../api/graphs";
import { getRun } from "../api/runs";
import { Canvas } from "../canvas/Canvas";
import { SceneContext } from "../canvas/scene";
import { asDocument } from "../document/document";
import { layOut } from "../document/layout";
import { follow } from "./follow";
import { createFollowing, FollowingContext } from "./following";
import { OfflineBanner } from "./OfflineBanner";
import { RunPanel } from "./RunPanel";
import { RunBanner } from "./RunBanner";
import { TracePane } from "./trace/TracePane";

/** What the page of a run starts from. */
export async function followingOf(id: string, reading: Run | Promise<Run>) {
  async function draw() {
    const [written, { types }] = await Promise.all([
      body(api.GET("/runs/{id}/document", { params: { path: { id } } })),
      body(api.GET("/node-types")),
    ]);
    const document = layOut(asDocument(written), types);
    return { types, document, report: await checkDocument(document) };
  }
  const [run, drawn] = await Promise.all([reading, draw()]);
  return { id, store: createFollowing({ run, ...drawn }) };
}

export function loadRun({ params: { id = "" } }: LoaderFunctionArgs) {
  return followingOf(id, getRun(id));
}

export function RunPage() {
  const { id, store } = useLoaderData<typeof loadRun>();
  useEffect(() => follow(store), [store]);
  return (
    <FollowingContext key={id} value={store}>
      <SceneContext value={store}>
        <RunBanner />
        <main className="split">
          <ReactFlowProvider>
            <div className="run-stage">
              <OfflineBanner />
              <Canvas />
              <TracePane />
            </div>
          </ReactFlowProvider>
          <RunPanel />
        </main>
      </SceneContext>
    </FollowingContext>
  );
}
