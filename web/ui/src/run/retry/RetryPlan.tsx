import type { RetryPreview } from "../../api/contract";
import { Notice } from "../../controls/Notice";
import { useCapped } from "../../controls/useCapped";
import { toJson } from "../../json";
import { EarlierEffects } from "../Effects";
import { Points } from "../Points";
import type { ValueChange } from "./valueChanges";

const fates = [
  ["carried", "Carried over", "good", "They keep their results, and send nothing again."],
  ["resumed", "Goes on", "info", "They keep the calls and items that went well."],
  ["anew", "Runs anew", "warn", "From their start, if the flow reaches them."],
] as const;

export interface Plan extends RetryPreview {
  values: readonly ValueChange[];
}

/** What a retry would carry over, do again and change, as the server has worked it out. */
export function RetryPlan({ plan: { nodes, handoff, needs_evidence, values } }: { plan: Plan }) {
  const [changes, more] = useCapped(values, 6);
  return (
    <>
      {needs_evidence && (
        <Notice tone="warn">
          It has failed just like this before, in a way that does not pass by itself. Change the version, the input or a
          connection, or give new evidence.
        </Notice>
      )}
      {fates.map(([fate, title, tone, meaning]) => {
        const named = nodes.filter((node) => node.fate === fate);
        if (named.length === 0 && fate !== "carried") return null;
        return (
          <div key={fate} className="entry" role="group" aria-label={title}>
            <h4>{title}</h4>
            <p className="filters">
              {named.map(({ node }) => (
                <span key={node} className={`badge ${tone}`}>
                  {node}
                </span>
              ))}
            </p>
            <p className="help">{named.length > 0 ? meaning : "Nothing."}</p>
          </div>
        );
      })}
      <div className="entry" role="group" aria-label="What differs">
        <h4>What differs</h4>
        {handoff.changes.length > 0 ? <Points points={handoff.changes} /> : <p className="help">Nothing.</p>}
        {changes.map(({ path, before, after }) => (
          <p key={path} className="value-change">
            <code>{path}</code>
            {before !== undefined && <del className="bad">{toJson(before)}</del>}
            {after !== undefined && <ins className="good">{toJson(after)}</ins>}
          </p>
        ))}
        {more}
      </div>
      {handoff.limitations.length > 0 && (
        <Notice tone="warn">
          <b>It would ask less than before.</b>
          <Points points={handoff.limitations} />
        </Notice>
      )}
      {handoff.earlier.length > 0 && (
        <>
          <Notice tone="info">Each of its writes would wait for a person, since it could repeat one of these.</Notice>
          <EarlierEffects effects={handoff.earlier} />
        </>
      )}
    </>
  );
}
