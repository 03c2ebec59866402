import { Check, Columns3, X } from "lucide-react";
import { useState } from "react";
import { Dialog } from "../../controls/Dialog";
import { Markdown } from "../../controls/Markdown";
import { score } from "../narrate";
import type { Candidate } from "./rounds";

/** An agent's candidates side by side: their scores here, and with their texts and the judge's reasons in a dialog. */
export function Candidates({ node, candidates }: { node: string; candidates: readonly Candidate[] }) {
  const [comparing, setComparing] = useState(false);
  if (candidates.length === 0) return null;
  return (
    <div className="entry">
      <div className="spread">
        <h4>Candidates</h4>
        <button className="small" onClick={() => setComparing(true)}>
          <Columns3 /> {candidates.length > 1 ? "Compare" : "Read"}
        </button>
      </div>
      <Table candidates={candidates} />
      {comparing && (
        <Dialog title={`Candidates of ${node}`} close={() => setComparing(false)} wide>
          <Table candidates={candidates} full />
        </Dialog>
      )}
    </div>
  );
}

function Table({ candidates, full }: { candidates: readonly Candidate[]; full?: boolean }) {
  const { marks = [], threshold = 0 } = candidates.find(({ verdict }) => verdict)?.verdict ?? {};
  return (
    <div className={full ? "candidates full" : "candidates"} role="group" aria-label="Candidates" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <td />
            {candidates.map(({ round, passed }, i) => (
              <th key={round.step} scope="col">
                <span className={passed ? "badge good" : "badge warn"} title={round.name}>
                  {passed ? <Check role="img" aria-label="Accepted" /> : <X role="img" aria-label="Rejected" />}
                  {full ? `Candidate ${i + 1}` : i + 1}
                </span>
                {full && <span className="help"> {round.name}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {full && (
            <tr>
              <th scope="row">Text</th>
              {candidates.map(({ round, text, feedback }) => (
                <td key={round.step}>
                  <Markdown text={text} />
                  {feedback && <p className="problem warn">{feedback}</p>}
                </td>
              ))}
            </tr>
          )}
          {marks.map(({ name }, i) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {candidates.map(({ round, verdict }) => (
                <td key={round.step} title={full ? undefined : verdict?.marks[i]?.reason}>
                  <Score value={verdict?.marks[i]?.score} threshold={threshold} />
                  {full && <p className="help">{verdict?.marks[i]?.reason}</p>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
        {marks.length > 0 && (
          <tfoot>
            <tr>
              <th scope="row">
                Score <span className="faint">needs {score(threshold)}</span>
              </th>
              {candidates.map(({ round, verdict }) => (
                <td key={round.step}>
                  <Score value={verdict?.score} threshold={threshold} />
                </td>
              ))}
            </tr>
          </tfoot>
        )}
      </table>
    </div>
  );
}

function Score({ value, threshold }: { value: number | undefined; threshold: number }) {
  if (value === undefined) return <span className="help">not judged</span>;
  return (
    <span className={value < threshold ? "score bad" : "score good"}>
      {score(value)}
      <span className="counter-bar">
        <span style={{ width: `${100 * value}%` }} />
      </span>
    </span>
  );
}
