import { useScene } from "../canvas/scene";
import { Section } from "../controls/Section";
import type { Change, Comparison, SettingChange } from "../document/comparison";
import { prettyJson } from "../json";
import { stretchThatDiffers } from "./stretch";

const tones: Record<Change, string> = { added: "good", removed: "bad", changed: "warn" };

/** Each node and edge that differs, or only those that are selected, setting by setting. */
export function Changes({ comparison: { changes, settings } }: { comparison: Comparison }) {
  const selection = useScene((scene) => scene.selection);
  const select = useScene((scene) => scene.select);
  const all = [...(settings.get("")?.length ? [["", "changed"] as const] : []), ...changes];
  const shown = all.filter(([id]) => selection.length === 0 || selection.includes(id));
  return (
    <Section title="Changes">
      {shown.length === 0 && (
        <p className="help">
          {all.length === 0 ? "They are alike, apart from positions and notes." : "What is selected did not change."}
        </p>
      )}
      {shown.map(([id, change]) => (
        <article key={id} className="change" aria-label={id || "The graph"}>
          <header>
            <code>{id || "The graph"}</code>
            <span className={`badge ${tones[change]}`}>{change}</span>
          </header>
          {(change === "changed" || selection.length > 0) &&
            settings.get(id)?.map((setting, i) => <Setting key={i} {...setting} />)}
        </article>
      ))}
      {selection.length > 0 && (
        <button className="small" onClick={() => select([])}>
          Show all changes
        </button>
      )}
    </Section>
  );
}

const textOf = (value: unknown) => (value === undefined ? "" : typeof value === "string" ? value : prettyJson(value));

function Setting({ field, before, after }: SettingChange) {
  // 1 and "1" differ only as JSON.
  const [old, now] =
    textOf(before) === textOf(after) ? [prettyJson(before), prettyJson(after)] : [textOf(before), textOf(after)];
  const { lead, removed, added, tail } = stretchThatDiffers(old, now);
  return (
    <div className="setting-change">
      <span className="faint">{field}</span>
      {before !== undefined && (
        <p className="bad" data-sign="−">
          {lead}
          <del>{removed}</del>
          {tail}
        </p>
      )}
      {after !== undefined && (
        <p className="good" data-sign="+">
          {lead}
          <ins>{added}</ins>
          {tail}
        </p>
      )}
    </div>
  );
}
