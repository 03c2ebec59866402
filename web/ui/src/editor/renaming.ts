import type { StoreApi } from "zustand";
import { listCases } from "../api/cases";
import { api, body } from "../api/client";
import { renameNodes } from "../api/graphs";
import { messageOf } from "../controls/useAction";
import { contentsOf, pathOf, type Member } from "../document/bodies";
import { asDocument } from "../document/document";
import { refile } from "../document/edits";
import { requireFinished } from "../document/unfinished";
import type { Draft } from "./draft";

export function unsureRemark(paths: readonly string[]): string {
  return paths.length > 0
    ? `Look over ${paths.join(", ")}: an expression there works out a name, which was left as it is.`
    : "";
}

/** Only to know whether to speak of the fixture. The server knows which words name the node. */
function mentions(text: string, id: string): boolean {
  return text.split(/[^\p{L}\p{M}\p{N}_]+/u).includes(id);
}

/** The fixture is stored apart from the draft and its history, so it follows only when the author says so. */
async function updateCases(store: StoreApi<Draft>, node: Member, id: string) {
  const params = { path: { name: store.getState().stored.name } };
  const list = await body(api.POST("/graphs/{name}/fixture/rename", { params, body: { node: node.path, id } }));
  const left = mentions(list.text, node.id) ? ` Where ${node.id} stands in their texts or data, it was left.` : "";
  store.setState({ tested: undefined, remark: { text: `The cases now say ${id}.${left}` } });
}

/** Has the server rename a node, and then says what could not follow. */
export async function rename(store: StoreApi<Draft>, path: string, id: string) {
  const node = contentsOf(store.getState()).nodes.get(path);
  if (!node) return;
  const to = pathOf(node.owner, id);
  let unsure: string[] = [];
  try {
    await store.getState().compute(async (document) => {
      requireFinished(store.getState(), "First,");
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
  const { text: fixture } = await listCases(store.getState().stored.name).catch(() => ({ text: "" }));
  const stale = mentions(fixture, node.id);
  const text = `${unsureRemark(unsure)} ${stale ? `The graph’s cases still say ${node.id}.` : ""}`.trim();
  const offer = stale ? { title: "Update the cases", act: () => updateCases(store, node, id) } : undefined;
  if (text) store.setState({ remark: { text, offer } });
}
