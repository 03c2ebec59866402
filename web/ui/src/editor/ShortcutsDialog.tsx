import { Dialog } from "../controls/Dialog";
import { mod } from "../controls/keys";

const sections: Record<string, [does: string, ...keys: string[]][]> = {
  Build: [
    ["Add a node, insert one, or go to one", mod, "K"],
    ["Add the next node", "N"],
    ["Wire to a node that is there", "W"],
    ["Add a tool, or offer as one", "T"],
    ["Add a sticky note", "S"],
    ["Rename", "F2"],
    ["Delete", "Delete"],
  ],
  Select: [
    ["Next node or edge", "Tab"],
    ["Select it, then open its settings", "Enter"],
    ["Back to the node, then select nothing", "Esc"],
    ["Add to the selection", "Shift", "Enter"],
    ["Select an area", "Shift", "Drag"],
    ["Select all", mod, "A"],
    ["Move, and further with Shift", "←", "↑", "↓", "→"],
  ],
  Edit: [
    ["Undo", mod, "Z"],
    ["Redo", mod, "Shift", "Z"],
    ["Copy, cut, paste", mod, "C", "X", "V"],
    ["Duplicate", mod, "D"],
    ["Save now", mod, "S"],
  ],
  "View and run": [
    ["Tidy up", "L"],
    ["Show it all", "F"],
    ["Zoom", "+", "-"],
    ["In a setting, pick a field of data", mod, "I"],
    ["Run the draft", mod, "Enter"],
    ["This list", "?"],
  ],
};

export function ShortcutsDialog({ close }: { close: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" close={close} wide>
      <div className="shortcuts">
        {Object.entries(sections).map(([title, rows]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {rows.map(([does, ...keys]) => (
                <div key={does}>
                  <dt>{does}</dt>
                  <dd>
                    {keys.map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
