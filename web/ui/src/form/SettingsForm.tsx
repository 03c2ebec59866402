import type { Outline } from "../api/contract";
import { ProblemLines } from "../controls/ProblemLines";
import { Section } from "../controls/Section";
import { Consequences, EffectField } from "./Effect";
import { Fields, FoldedFields } from "./Fields";
import { usedAs, useParts } from "./parts";
import type { Setting } from "./setting";

/** A node's settings, grouped by when they matter. One that holds a value or a problem is never left out. */
export function SettingsForm({ outline, ...settings }: Setting & { outline: Outline | undefined }) {
  const { parts, unplaced } = useParts(settings);
  const effect = parts.find(({ form }) => form["x-kind"] === "effect");
  const main = usedAs(parts, undefined).filter((part) => part !== effect);
  const [isTool, writes] = [outline?.is_tool ?? false, outline?.writes ?? false];
  const [tool, write] = [isTool ? usedAs(parts, "tool") : [], writes ? usedAs(parts, "write") : []];
  // A read can wait for approval too.
  const rare = usedAs(parts, "rare", isTool ? "rare_tool" : "rare", effect ? "write" : "rare");
  const rareWrite = writes ? usedAs(parts, "rare_write") : [];
  const placed = [effect, ...main, ...tool, ...write, ...rareWrite];
  const more = parts.filter((part) => !placed.includes(part) && (part.used || rare.includes(part)));
  return (
    <>
      {unplaced.length > 0 && (
        <Section title="Problems">
          <ProblemLines problems={unplaced} />
        </Section>
      )}
      {tool.length > 0 && (
        <Section title="As a tool">
          <Fields parts={tool} of={settings} />
        </Section>
      )}
      {main.length > 0 && (
        <section className="section stack" aria-label="Settings">
          {tool.length > 0 && <h3>What it does</h3>}
          <Fields parts={main} of={settings} />
        </section>
      )}
      {(effect ?? write.length > 0) && (
        <Section title={effect ? "Effect" : "It writes"}>
          {effect && <EffectField {...effect} writes={writes} />}
          {outline && <Consequences outline={outline} settings={settings.value} />}
          <Fields parts={write} of={settings} />
          <FoldedFields title="Delivery" parts={rareWrite} of={settings} />
        </Section>
      )}
      {more.length > 0 && (
        <div className="section">
          <FoldedFields title="More settings" parts={more} of={settings} />
        </div>
      )}
    </>
  );
}
