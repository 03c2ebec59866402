import type { StoreApi } from "zustand";
import { listCases } from "../api/cases";
import { renameNodes } from "../api/graphs";
import { messageOf } from "../controls/useAction";
import { contentsOf, pathOf } from "../document/bodies";
import { asDocument } from "../document/document";
import { refile } from "../document/edits";
import { unfinishedProblems } from "../document/unfinished";
import type { Draft } from "./draft";

export function unsureRemark(paths: readonly string[]): string {
  return paths.length > 0
    ? `Look over ${paths.join(", ")}: an expression there works out a name, which was left as it is.`
    : "";
}

async function fixtureRemark({ stored }: Draft, id: string): Promise<string> {
  const { text } = await listCases(stored.name).catch(() => ({ text: "" }));
  const named = text.split(/[^\p{L}\p{M}\p{N}_]+/u).includes(id);
  return named ? `The graph’s cases still say ${id}. Change that under Cases, or record them again.` : "";
}

/** Has the server rename a node, and then says what could not follow. */
export async function rename(store: StoreApi<Draft>, path: string, id: string) {
  const node = contentsOf(store.getState()).nodes.get(path);
  if (!node) return;
  const to = pathOf(node.owner, id);
  let unsure: string[] = [];
  try {
    await store.getState().compute(async (document) => {
      // Text that does not parse would be lost on the way.
      const [unfinished] = unfinishedProblems(document, store.getState().types);
      if (unfinished)
        throw new Error(`Mend ${unfinished.field ?? ""} of ${unfinished.node ?? ""} first. ${unfinished.message}`);
      const answer = await renameNodes(document, { [path]: id });
      unsure = answer.unsure;
      const { report, selection } = store.getState();
      return {
        document: asDocument(answer.document),
        selection: Object.keys(refile(Object.fromEntries(selection.map((one) => [one, true])), path, to)),
        // The old outline serves until the next check, so that the node's ports do not blink.
        renamed: { ...report, nodes: { ...report.nodes, ...refile(report.nodes, path, to) } },
      };
    });
  } catch (error) {
    store.setState({ failure: `${node.id} was not renamed. ${messageOf(error)}` });
    return;
  }
  const remarks = [unsureRemark(unsure), await fixtureRemark(store.getState(), node.id)];
  store.setState({ remark: remarks.join(" ").trim() || undefined });
}
