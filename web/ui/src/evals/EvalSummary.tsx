import { Notice } from "../controls/Notice";
import { duration } from "../controls/Time";
import { costText, tokensText } from "../run/usage";
import { rateText, type Tally, type Totals } from "./evals";

const measures: Record<string, (tally: Tally) => string> = {
  "Pass rate": rateText,
  "Rows scored": ({ scored, flaky }) => (flaky ? `${scored}, of which ${flaky} flaky` : String(scored)),
  Runs: ({ passed, wrong, failed }) => `${passed} passed, ${wrong} wrong, ${failed} failed`,
  Outages: ({ outages }) => (outages ? `${outages}, not scored` : "0"),
  "Judge score": ({ judge_score: score, judged }) =>
    score === undefined ? "not judged" : `${score.toFixed(2)} (${judged} judged)`,
  Rewrites: ({ rewrites }) => String(rewrites),
  Tokens: ({ usage }) => tokensText(usage),
  Cost: ({ usage }) => costText(usage),
  Latency: ({ latency_p50_ms: median, latency_p95_ms: slow = 0 }) =>
    median === undefined ? "not measured" : `median ${duration(median)}, p95 ${duration(slow)}`,
};

export function EvalSummary({ totals, checks }: { totals: Totals; checks: string[] }) {
  return (
    <>
      <Verdict totals={totals} />
      <table>
        <thead>
          <tr>
            <td />
            {totals.versions.map(({ name }, i) => (
              <th key={i} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Object.entries(measures).map(([name, text]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {totals.versions.map((tally, i) => (
                <td key={i}>{text(tally)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {checks.map((check, i) => (
        <p key={i} className="help">
          Check: <code>{check}</code>
        </p>
      ))}
    </>
  );
}

function Verdict({ totals: { comparison, versions } }: { totals: Totals }) {
  if (!comparison) return null;
  const { fixed, broken, unchanged, unpaired, p } = comparison;
  const tone = p >= 0.05 ? "info" : fixed > broken ? "good" : "warn";
  const name = versions[0]?.name ?? "";
  const reading = { info: "chance alone could explain this", good: `${name} is better`, warn: `${name} is worse` };
  return (
    <Notice tone={tone}>
      <b>
        {fixed} fixed, {broken} broken, {unchanged} unchanged{unpaired > 0 && `, ${unpaired} unpaired for an outage`}.
      </b>{" "}
      Sign test: p = {Number(p.toPrecision(2))}, so {reading[tone]}.
    </Notice>
  );
}
