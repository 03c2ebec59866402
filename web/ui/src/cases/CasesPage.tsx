import { ReactFlowProvider } from "@xyflow/react";
import { useLoaderData, type LoaderFunctionArgs } from "react-router";
import { listCases } from "../api/cases";
import { Canvas } from "../canvas/Canvas";
import { SceneContext } from "../canvas/scene";
import { useDraftStore } from "../editor/draft";
import { CasesPanel } from "./CasesPanel";
import { MarksContext } from "./marks";
import { useMarks } from "./tested";

export function loadCases({ params }: LoaderFunctionArgs) {
  return listCases(params.name ?? "");
}

/** The draft, marked with what its cases found, beside their list. */
export function CasesPage() {
  const list = useLoaderData<typeof loadCases>();
  return (
    <SceneContext value={useDraftStore()}>
      <MarksContext value={useMarks({ coverage: true })}>
        <main className="split">
          <ReactFlowProvider>
            <Canvas />
          </ReactFlowProvider>
          <CasesPanel list={list} />
        </main>
      </MarksContext>
    </SceneContext>
  );
}
