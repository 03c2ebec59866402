import { ReactFlowProvider } from "@xyflow/react";
import { useEffect } from "react";
import { useLoaderData, type LoaderFunctionArgs } from "react-router";
import { api, body } from "../api/client";
import type { Run } from "../api/contract";
import { checkDocument } from "../api/graphs";
import { watchRun } from "../api/watch";
import { Canvas } from "../canvas/Canvas";
import { SceneContext } from "../canvas/scene";
import { asDocument } from "../document/document";
import { layOut } from "../document/layout";
import { advance, createFollowing, FollowingContext } from "./following";
import { OfflineBanner } from "./OfflineBanner";
import { RunPanel } from "./RunPanel";
import { RunBanner } from "./RunBanner";
import { TracePane } from "./trace/TracePane";

export function readRun(id: string) {
  return body(api.GET("/runs/{id}", { params: { path: { id } } }));
}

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
  return followingOf(id, readRun(id));
}

export function RunPage() {
  const { id, store } = useLoaderData<typeof loadRun>();
  useEffect(
    () =>
      watchRun(id, store.getState().events.at(-1)?.seq ?? 0, {
        update: (update) => store.setState((known) => ({ ...advance(known, update), dropped: false })),
        dropped() {
          store.setState({ streams: {}, dropped: true });
          // A refused socket does not say why. A plain request does, and a 401 asks the user to sign in.
          api.GET("/runs/{id}", { params: { path: { id } } }).catch(() => undefined);
        },
      }),
    [id, store],
  );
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
