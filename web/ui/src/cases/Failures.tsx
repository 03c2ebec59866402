import type { CaseResult } from "../api/contract";
import { Details } from "../controls/Details";
import { contentsOf } from "../document/bodies";
import { useDraft } from "../editor/draft";
import { drawnAs, readFailure } from "./marks";

/** How a case failed. Each failure leads to its node, and with `open` to its line of the fixture. */
export function Failures({ result, open }: { result: CaseResult; open?: (line: number) => void }) {
  const drawn = useDraft((draft) => contentsOf(draft).nodes);
  const selection = useDraft((draft) => draft.selection);
  const select = useDraft((draft) => draft.select);
  return result.failures.map((text, i) => {
    const { line, title, details } = readFailure(text);
    const [values, trace] = details.split(/^trace: {4}/m);
    const node = drawnAs(result.nodes[i] ?? "", drawn);
    return (
      <div key={i} className={node && selection.includes(node) ? "case-failure chosen" : "case-failure"}>
        <p>{title}</p>
        {values && <pre tabIndex={0}>{values}</pre>}
        {trace && (
          <Details title="Trace">
            <pre tabIndex={0}>{trace.replace(/^ {10}/gm, "")}</pre>
          </Details>
        )}
        {open && (
          <p className="help">
            <button className="link" onClick={() => open(line)}>
              Line {line}
            </button>
            {node && (
              <>
                {", at "}
                <button className="link" onClick={() => select([node])}>
                  {result.nodes[i]}
                </button>
              </>
            )}
          </p>
        )}
      </div>
    );
  });
}
