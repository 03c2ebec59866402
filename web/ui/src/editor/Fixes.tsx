import type { Problem } from "../api/contract";
import { Notice } from "../controls/Notice";
import { setSetting } from "../document/edits";
import { useMay } from "../team/role";
import { useDraft } from "./draft";

/** A button for each way to mend a problem. */
export function Fixes({ fixes }: Pick<Problem, "fixes">) {
  const edit = useDraft((draft) => draft.edit);
  const stale = useDraft((draft) => draft.checked !== draft.document);
  if (!useMay("builder") || !fixes) return null;
  return (
    <div className="fixes">
      {fixes.map(({ title, changes }) => (
        <button
          key={title}
          className="small"
          disabled={stale}
          onClick={() =>
            edit(
              (document) => changes.reduce((rest, one) => setSetting(rest, one.node, one.setting, one.value), document),
              null,
            )
          }
        >
          {title}
        </button>
      ))}
    </div>
  );
}

/** Above a node's settings: each problem of its own, or about it, that has fixes. */
export function NodeFixes({ path }: { path: string }) {
  const problems = useDraft((draft) => draft.report.problems).filter(({ node, fixes }) =>
    fixes?.some(({ changes }) => node === path || changes.some((change) => change.node === path)),
  );
  if (problems.length === 0) return null;
  return (
    <section className="section stack" aria-label="Who sends">
      {problems.map(({ message, fixes }, i) => (
        <Notice key={i} tone="bad">
          {message}
          <Fixes fixes={fixes} />
        </Notice>
      ))}
    </section>
  );
}
