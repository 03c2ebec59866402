import type { Page } from "playwright-core";
import { at, isList } from "../src/json";
import type { Tenon } from "./tenon";

/** Reads what autosave has stored of a graph, once the tab has nothing left to save. */
export function storedOf(page: Page, tenon: Tenon, name: string) {
  async function value(...keys: string[]) {
    await page.locator(".save-state", { hasText: /Saved|Version/ }).waitFor();
    return at(await tenon.call("GET", `/graphs/${name}`), "document", ...keys);
  }
  return {
    value,
    async edges() {
      const edges = await value("edges");
      return isList(edges) ? edges.map((edge) => `${String(at(edge, "from"))} ${String(at(edge, "to"))}`) : [];
    },
  };
}
