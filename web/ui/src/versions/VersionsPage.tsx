import { ReactFlowProvider } from "@xyflow/react";
import { useEffect, useMemo, useState } from "react";
import { useLoaderData, useRevalidator, type LoaderFunctionArgs } from "react-router";
import { createStore } from "zustand";
import { checkDocument, getVersion, listVersions } from "../api/graphs";
import { Canvas } from "../canvas/Canvas";
import { ChangesContext } from "../canvas/changes";
import { SceneContext, type Scene } from "../canvas/scene";
import { Empty } from "../controls/Empty";
import { compare } from "../document/comparison";
import { asDocument } from "../document/document";
import { useDraft } from "../editor/draft";
import { useMay } from "../team/role";
import { Changes } from "./Changes";
import { VersionList } from "./VersionList";

/** The address says what is compared: `from` is a version, and `to` a version or, unset, the draft. */
export async function loadVersions({ params: { name = "" }, request }: LoaderFunctionArgs) {
  const { versions } = await listVersions(name);
  const query = new URL(request.url).searchParams;
  const read = (number: string | number | null | undefined) => (number ? getVersion(name, Number(number)) : undefined);
  const [from, to] = await Promise.all([read(query.get("from") ?? versions[0]?.version), read(query.get("to"))]);
  return { versions, from, to };
}

export type Versions = Awaited<ReturnType<typeof loadVersions>>;

export function VersionsPage() {
  const { versions, from, to } = useLoaderData<typeof loadVersions>();
  const latest = useDraft((draft) => draft.stored.version);
  const { revalidate } = useRevalidator();
  const builds = useMay("builder");
  const behind = latest > (versions[0]?.version ?? 0);
  useEffect(() => {
    if (behind) void revalidate();
  }, [behind, revalidate]);

  return from ? (
    <Compared versions={versions} from={from} to={to} />
  ) : (
    <main className="page">
      <Empty title="No versions yet">
        <p>
          {builds ? "Choose Publish to make" : "A builder can publish"} the first. Each version stays as it is, to
          compare with and to roll back to.
        </p>
      </Empty>
    </main>
  );
}

function Compared({ versions, from, to }: Versions & { from: NonNullable<Versions["from"]> }) {
  const types = useDraft((draft) => draft.types);
  const draft = useDraft(({ document }) => document);
  const later = to ? to.document : draft;
  const comparison = useMemo(() => compare(asDocument(from.document), asDocument(later), types), [from, later, types]);
  const [store] = useState(() =>
    createStore<Scene>((set) => ({
      types,
      document: comparison.document,
      report: { nodes: {}, problems: [], channels: [] },
      selection: [],
      select: (selection) => set({ selection }),
    })),
  );
  useEffect(() => {
    const { document } = comparison;
    store.setState({ document, selection: [] });
    // The two together are no graph, so only the outlines mean anything. Without them, the nodes are still drawn.
    checkDocument(document).then(
      ({ nodes }) =>
        store.getState().document === document && store.setState({ report: { nodes, problems: [], channels: [] } }),
      () => undefined,
    );
  }, [comparison, store]);

  return (
    <SceneContext value={store}>
      <ChangesContext value={comparison.changes}>
        <main className="split compared">
          <ReactFlowProvider key={`${from.version} ${to?.version ?? ""}`}>
            <Canvas />
          </ReactFlowProvider>
          <aside className="panel nokey" aria-label="Versions and changes">
            <VersionList versions={versions} />
            <Changes comparison={comparison} />
          </aside>
        </main>
      </ChangesContext>
    </SceneContext>
  );
}
