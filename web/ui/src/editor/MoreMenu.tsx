import { Download, EllipsisVertical } from "lucide-react";
import { useId, useState } from "react";
import { exportGraph } from "../api/graphs";
import { download } from "../controls/download";
import { chooseTheme, chosenTheme, themes } from "../controls/theme";
import { messageOf } from "../controls/useAction";
import { prettyJson } from "../json";
import { useDraftStore } from "./draft";

/** What the toolbar has no room for. */
export function MoreMenu() {
  const store = useDraftStore();
  const id = useId();
  const [theme, setTheme] = useState(chosenTheme);

  async function save(format: "yaml" | "json") {
    const { flush, stored } = store.getState();
    const saved = await flush().catch(() => false);
    // JSON needs no server, so it is the way out for work that cannot be saved.
    const text =
      format === "json" ? `${prettyJson(store.getState().document)}\n` : await exportGraph(stored.name, format);
    download(`${stored.name}.${format}`, text);
    if (!saved && format === "yaml")
      throw new Error("That file is the graph as it was last saved. Export as JSON for what this tab shows.");
  }

  return (
    <>
      <button className="icon more" aria-label="More" title="Export, and the theme" popoverTarget={id}>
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
        <div role="group" aria-label="Theme">
          {themes.map((one) => (
            <button
              key={one}
              aria-pressed={one === theme}
              onClick={() => {
                setTheme(one);
                chooseTheme(one);
              }}
            >
              {one.charAt(0).toUpperCase() + one.slice(1)}
            </button>
          ))}
        </div>
      </div>
    </>
  );
}
