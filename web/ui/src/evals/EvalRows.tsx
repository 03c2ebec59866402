import { useState } from "react";
import { Dialog } from "../controls/Dialog";
import { duration } from "../controls/Time";
import { useCapped } from "../controls/useCapped";
import { counted } from "../controls/words";
import { isObject, prettyJson, toJson } from "../json";
import { usageText } from "../run/usage";
import { outcomeTones, type Row, type Totals, type Trial } from "./evals";

const changeTones = { fixed: "good", broken: "bad", unchanged: "plain", unpaired: "plain" };

const filters: Record<string, (row: Row) => boolean> = {
  "All rows": () => true,
  "Not passed": ({ versions }) => versions[0]?.score !== 1,
  Fixed: ({ change }) => change === "fixed",
  Broken: ({ change }) => change === "broken",
};

function brief(value: unknown): string {
  return (typeof value === "string" ? value : toJson(value)).slice(0, 300);
}

export function EvalRows({ rows, totals: { versions, comparison } }: { rows: Row[]; totals: Totals }) {
  const [filter, setFilter] = useState("All rows");
  const [opened, setOpened] = useState<Row>();
  const chosen = rows.filter((row) => filters[filter]?.(row)).sort((a, b) => a.number - b.number);
  const [shown, more] = useCapped(chosen, 100);
  return (
    <section className="card stack eval-rows" aria-label="Rows">
      <header>
        <h3>{counted(chosen.length, "row")}</h3>
        <select aria-label="Show" value={filter} onChange={(event) => setFilter(event.target.value)}>
          {Object.keys(filters)
            .slice(0, comparison ? undefined : 2)
            .map((name) => (
              <option key={name}>{name}</option>
            ))}
        </select>
      </header>
      <table>
        <thead>
          <tr>
            <th scope="col">Row</th>
            <th scope="col">Data</th>
            {versions.map(({ name }, i) => (
              <th key={i} scope="col">
                {name}
              </th>
            ))}
            {comparison && <th scope="col">Change</th>}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={row.number}>
              <th scope="row">
                <button className="link" onClick={() => setOpened(row)}>
                  Row {row.number}
                </button>
              </th>
              <td>
                <p className="clipped">
                  {isObject(row.row)
                    ? Object.entries(row.row)
                        .map(([column, value]) => `${column}: ${brief(value)}`)
                        .join("\n")
                    : brief(row.row)}
                </p>
              </td>
              {row.versions.map(({ runs }, i) => (
                <td key={i}>
                  <Outcomes runs={runs} />
                  <p className="help clipped">{runs.find(({ reason }) => reason)?.reason ?? brief(runs[0]?.output)}</p>
                </td>
              ))}
              {row.change && (
                <td>
                  <span className={`badge ${changeTones[row.change]}`}>{row.change}</span>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
      {opened && (
        <Dialog title={`Row ${opened.number}, on line ${opened.line}`} close={() => setOpened(undefined)} wide>
          <div className="stack">
            <pre tabIndex={0}>{prettyJson(opened.row)}</pre>
            {opened.versions.flatMap(({ runs }, v) =>
              runs.map((run, i) => (
                <Run key={`${v}/${i}`} title={`${versions[v]?.name ?? ""}, run ${i + 1}`} run={run} />
              )),
            )}
          </div>
        </Dialog>
      )}
    </section>
  );
}

function Outcomes({ runs }: { runs: Trial[] }) {
  return Object.entries(outcomeTones).map(([outcome, tone]) => {
    const count = runs.filter((run) => run.outcome === outcome).length;
    return (
      count > 0 && (
        <span key={outcome} className={`badge ${tone}`}>
          {runs.length > 1 && `${count} `}
          {outcome}
        </span>
      )
    );
  });
}

function Run({ title, run }: { title: string; run: Trial }) {
  const judged =
    run.judge_score !== undefined && `judged ${run.judge_score.toFixed(2)}, ${counted(run.rewrites, "rewrite")}`;
  return (
    <section className="entry" aria-label={title}>
      <h3>
        {title} <Outcomes runs={[run]} />
      </h3>
      <p className="help">{[duration(run.latency_ms), usageText(run.usage), judged].filter(Boolean).join(" · ")}</p>
      {run.reason && <p>{run.reason}</p>}
      {run.output !== null && <pre tabIndex={0}>{prettyJson(run.output)}</pre>}
      {run.writes.map(({ node, destination, request }, i) => (
        <div key={i} className="entry">
          <h4>
            Not sent: {node}, to {destination}
          </h4>
          <pre tabIndex={0}>{prettyJson(request)}</pre>
        </div>
      ))}
    </section>
  );
}
