import type { Form, Outline } from "../api/contract";
import { ProblemLines } from "../controls/ProblemLines";
import { Section } from "../controls/Section";
import { Fold } from "./Fold";
import { Fields, isNotable, partsOf } from "./ObjectField";
import type { Setting } from "./setting";

/** A node's settings, grouped by when they matter. One that holds a value or a problem is never left out. */
export function SettingsForm({ outline, ...settings }: Setting & { outline: Outline | undefined }) {
  const { parts, unplaced } = partsOf(settings);
  const used = (use: Form["x-use"]) => parts.filter((part) => part.form["x-use"] === use);
  const [main, tool, write, rare] = [used(undefined), used("tool"), used("write"), used("rare")];
  const asTool = outline?.is_tool ? tool : [];
  const asWrite = outline?.writes ? write : [];
  const more = [
    ...rare,
    ...[tool, write].filter((group) => group !== asTool && group !== asWrite && group.some(isNotable)).flat(),
  ];
  const groups = [
    ["Settings", main],
    ["As a tool", asTool],
    ["As a write", asWrite],
  ] as const;
  return (
    <>
      {unplaced.length > 0 && (
        <Section title="Problems">
          <ProblemLines problems={unplaced} />
        </Section>
      )}
      {groups.map(
        ([title, group]) =>
          group.length > 0 && (
            <Section key={title} title={title}>
              <Fields parts={group} />
            </Section>
          ),
      )}
      {more.length > 0 && (
        <div className="section">
          <Fold title="More settings" notable={more.some(isNotable)}>
            <Fields parts={more} />
          </Fold>
        </div>
      )}
    </>
  );
}
