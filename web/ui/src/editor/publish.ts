import type { StoreApi } from "zustand";
import { api, body } from "../api/client";
import type { Draft } from "./draft";

/** Makes a version of the draft as it was last saved. `override` is the reason to do so though its cases fail. */
export async function publish(store: StoreApi<Draft>, override = "") {
  const { name, revision } = store.getState().stored;
  const params = { path: { name }, header: { "If-Match": `"${revision}"` } };
  const { version } = await body(api.POST("/graphs/{name}/publish", { params, body: { override } }));
  // The cases may take long, and the draft may have been saved again meanwhile.
  store.setState(({ stored }) => ({ stored: { ...stored, version, published: stored.revision === revision } }));
}
