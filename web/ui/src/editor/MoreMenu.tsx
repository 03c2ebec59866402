import { Download, EllipsisVertical } from "lucide-react";
import { useId } from "react";
import { exportGraph } from "../api/graphs";
import { download } from "../controls/download";
import { ThemeChoice } from "../controls/ThemeChoice";
import { messageOf } from "../controls/useAction";
import { requireFinished } from "../document/unfinished";
import { prettyJson } from "../json";
import { useDraftStore } from "./draft";

/** What the toolbar has no room for. */
export function MoreMenu() {
  const store = useDraftStore();
  const id = useId();

  async function save(format: "yaml" | "json") {
    const { flush, stored } = store.getState();
    const saved = await flush().catch(() => false);
    // JSON needs no server, so it is the way out for work that cannot be saved.
    const text =
      format === "json" ? `${prettyJson(store.getState().document)}\n` : await exportGraph(stored.name, format);
    download(`${stored.name}.${format}`, text);
    if (format === "json") requireFinished(store.getState(), "That file lacks what is half typed:");
    if (!saved && format === "yaml")
      throw new Error("That file is the graph as it was last saved. Export as JSON for what this tab shows.");
  }

  return (
    <>
      <button className="icon" aria-label="More" title="Export, and the theme" popoverTarget={id}>
        <EllipsisVertical />
      </button>
      <div id={id} popover="auto" className="more-menu">
        {(["yaml", "json"] as const).map((format) => (
          <button
            key={format}
            popoverTarget={id}
            onClick={() => void save(format).catch((error: unknown) => store.setState({ failure: messageOf(error) }))}
          >
            <Download /> Export as {format.toUpperCase()}
          </button>
        ))}
        <ThemeChoice />
      </div>
    </>
  );
}
