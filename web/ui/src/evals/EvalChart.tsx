import { percent, rateText, type Tally } from "./evals";

const lane = 48;
const ticks = [0, 0.25, 0.5, 0.75, 1];

// Places along the axis are percentages, so that the chart fills any width and its text keeps its size.
const x = (share: number) => `${100 * share}%`;

/** Each version's pass rate as a dot, on the line of its interval. */
export function EvalChart({ versions }: { versions: Tally[] }) {
  const bottom = versions.length * lane;
  const description = versions.map((tally) => `${tally.name}: ${rateText(tally)}`).join("; ");
  return (
    <figure className="eval-chart">
      <figcaption>Pass rate, with its 95% interval</figcaption>
      <svg role="img" aria-label={`Pass rate. ${description}`} height={bottom + 22}>
        {ticks.map((tick) => (
          <g key={tick} className="tick">
            <line x1={x(tick)} x2={x(tick)} y2={bottom} />
            <text x={x(tick)} y={bottom + 17}>
              {100 * tick}%
            </text>
          </g>
        ))}
        {versions.map(({ name, pass_rate: rate }, i) => (
          <g key={i} className={i === 0 ? "rate" : "rate other"} transform={`translate(0 ${i * lane + 32})`}>
            <text x={x(rate?.value ?? 0)} y={-13} textAnchor={anchorAt(rate?.value ?? 0)}>
              {name}: {rate ? percent(rate.value) : "not scored"}
            </text>
            {rate && (
              <>
                <line x1={x(rate.low)} x2={x(rate.high)} />
                <circle cx={x(rate.value)} r={6} />
              </>
            )}
          </g>
        ))}
      </svg>
    </figure>
  );
}

function anchorAt(share: number) {
  return share < 0.1 ? "start" : share > 0.9 ? "end" : "middle";
}
