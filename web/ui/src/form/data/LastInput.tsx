import { mod } from "../../controls/keys";
import type { Path } from "../code/paths";
import { DataTree } from "./DataTree";
import { readingsOf, useLookout, useSeen, type Reading } from "./lookout";

const isNode = ({ path }: Reading) => path[0] === "nodes";
const isBackground = ({ path }: Reading) => path[0] === "run" || path[0] === "trigger";

/** All that the node can read, the nearest first. It follows the field that has the focus, which may see more. */
export function LastInput() {
  const lookout = useLookout();
  const { vantage, target, refusal } = useSeen((seen) => seen);
  const all = readingsOf(vantage, target?.sees ?? []);
  const nodes = all.filter(isNode).reverse();
  const [input, ...own] = all.filter((reading) => !isNode(reading) && !isBackground(reading));
  const readings = [...own, ...(input ? [input] : []), ...nodes, ...all.filter(isBackground)];
  const opens = (reading: Reading) =>
    isNode(reading) ? reading === nodes[0] && nodes.length > 1 : !isBackground(reading);

  function insert(path: Path) {
    if (target) target.editor.insert(path);
    else lookout.setState({ refusal: "Put the caret in a setting first, or drag this field there." });
  }
  const advice = target ? `Drag a field in, or pick one with ${mod}+I.` : "Drag a field into a setting.";
  const empty = vantage && all.every(({ from }) => from === "none");
  return (
    <>
      <p className={refusal ? "help refused" : "help"} role={refusal && "status"}>
        {refusal ?? (empty ? `Run the draft (${mod}+Enter) to see real data here.` : advice)}
      </p>
      <div className="data-scroll">
        {vantage && (
          <DataTree
            label="What this node can read"
            readings={readings}
            opens={opens}
            insert={insert}
            leave={target?.editor.focus}
          />
        )}
      </div>
    </>
  );
}
