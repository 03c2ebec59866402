import { Link } from "react-router";
import { anyRunAddress } from "../addresses";
import type { Handoff as Known } from "../api/contract";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { EarlierEffects } from "./Effects";
import { useFollowing } from "./following";
import { Points } from "./Points";

const strategies: Record<Known["strategy"], [name: string, meaning: string]> = {
  resume: ["Resumed", "What had finished is carried, and is not done again."],
  new_version: ["New version", "Only what is unchanged, with all before it, is carried."],
  new_input: ["New input", "Nothing is carried."],
  start_over: ["Started over", "Nothing is carried."],
};

export function Limitations({ limitations }: { limitations: readonly string[] }) {
  if (limitations.length === 0) return null;
  return (
    <section className="limitations" aria-label="Limitations">
      <Notice tone="warn">
        <b>This retry’s result has limits.</b>
        <Points points={limitations} />
      </Notice>
    </section>
  );
}

/** What a retry knows of the run before it. */
export function Handoff({ handoff: { run, diagnosis, strategy, changes, evidence, earlier } }: { handoff: Known }) {
  const asking = useFollowing((following) => following.run.pending.some((pending) => pending.earlier));
  const [name, meaning] = strategies[strategy];
  const lists = [
    ["Changes", changes],
    ["Evidence", evidence],
  ] as const;
  return (
    <Section title="Handoff">
      <p>
        This is a retry of <Link to={anyRunAddress(run)}>run {run.slice(-8)}</Link>, which ended with{" "}
        <code>{diagnosis.code}</code>
        {diagnosis.node && ` at ${diagnosis.node}`}.
      </p>
      <p>
        <b>{name}.</b> {meaning}
      </p>
      {lists.map(
        ([title, points]) =>
          points.length > 0 && (
            <div key={title} className="entry">
              <h4>{title}</h4>
              <Points points={points} />
            </div>
          ),
      )}
      {!asking && <EarlierEffects effects={earlier} />}
    </Section>
  );
}
