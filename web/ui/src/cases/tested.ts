import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { StoreApi } from "zustand";
import { api, body } from "../api/client";
import type { CaseList, CaseResult, TestReport } from "../api/contract";
import { messageOf } from "../controls/useAction";
import { contentsOf } from "../document/bodies";
import type { GraphDocument } from "../document/document";
import { useDraft, useDraftStore, type Draft } from "../editor/draft";
import { same } from "../json";
import { may } from "../team/role";
import { marksOf } from "./marks";

/** How the cases went on one document. Only a run of them all has coverage. */
export interface Tested extends TestReport {
  document: GraphDocument;
}

export function fails({ failures }: CaseResult): boolean {
  return failures.length > 0;
}

/** The results, unless the graph has changed since in more than its layout. */
export function testedOf({ tested, document }: Draft): Tested | undefined {
  const holds = tested && same(tested.document.nodes, document.nodes) && same(tested.document.edges, document.edges);
  return holds ? tested : undefined;
}

/** Tells the rest of the workspace that the fixture is another. */
export function adoptCases(store: StoreApi<Draft>, list: CaseList) {
  const cases = list.cases.filter(({ playable }) => playable).map(({ name }) => name);
  store.setState(({ stored }) => ({ stored: { ...stored, cases }, tested: undefined }));
}

export function useMarks({ coverage }: { coverage: boolean }) {
  const tested = useDraft(testedOf);
  const drawn = useDraft((draft) => tested && contentsOf(draft).nodes);
  return useMemo(
    () => marksOf(tested?.cases ?? [], (coverage && tested?.coverage) || [], drawn ?? new Map()),
    [tested, coverage, drawn],
  );
}

/** Runs cases on the saved draft: all of them by itself, for each fixture. */
export function useTesting(list: CaseList) {
  const store = useDraftStore();
  const [state, setState] = useState<{ running?: { only?: string }; error?: string }>({});
  const request = useRef<AbortController>(null);

  async function test(only: string | undefined, crash: boolean, signal: AbortSignal) {
    setState({ running: { only } });
    if (!(await store.getState().save())) return;
    const { stored, saved: document } = store.getState();
    const params = { path: { name: stored.name }, header: { "If-Match": `"${stored.revision}"` } };
    const report = await body(api.POST("/graphs/{name}/test", { params, body: { case: only, crash }, signal }));
    const earlier = testedOf(store.getState());
    const others = earlier?.cases.filter((result) => result.case !== only && result.case !== "") ?? [];
    const merged = { cases: [...others, ...report.cases], coverage: earlier?.coverage ?? [] };
    store.setState({ tested: { ...(only === undefined ? report : merged), document } });
  }

  function run(only?: string, crash = false) {
    request.current?.abort();
    const mine = (request.current = new AbortController());
    test(only, crash, mine.signal).then(
      () => request.current === mine && setState({}),
      (error: unknown) => request.current === mine && setState(mine.signal.aborted ? {} : { error: messageOf(error) }),
    );
  }
  const stop = () => request.current?.abort();

  const begin = useEffectEvent(() => {
    if (list.cases.length > 0 && may("builder")) run();
  });
  useEffect(() => {
    begin();
    return stop;
  }, [list.revision]);
  return { ...state, run, stop };
}
