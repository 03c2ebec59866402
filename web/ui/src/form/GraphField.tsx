import { useEffect, useState } from "react";
import { Link } from "react-router";
import { graphAddress } from "../addresses";
import { api, body } from "../api/client";
import type { GraphSummary } from "../api/contract";
import { Help } from "../controls/Help";
import { Labelled } from "../controls/Labelled";
import { messageOf } from "../controls/useAction";
import { useDraft } from "../editor/draft";
import { asText } from "../json";
import type { Setting } from "./setting";

/** Another graph's name. One that is written and does not exist stays among the choices. */
export function GraphField({ label, form, required, value, set, problems }: Setting) {
  const self = useDraft((draft) => draft.stored.name);
  const [{ graphs = [], error }, setAnswer] = useState<{ graphs?: GraphSummary[]; error?: string }>({});
  useEffect(() => {
    body(api.GET("/graphs")).then(setAnswer, (failure: unknown) => setAnswer({ error: messageOf(failure) }));
  }, []);
  const chosen = asText(value);
  const others = graphs.filter(({ name }) => name !== self);
  const exists = others.some(({ name }) => name === chosen);
  const groups = [
    ["Published", others.filter(({ version }) => version)],
    ["Not published yet", others.filter(({ version }) => !version)],
  ] as const;
  const help = (
    <>
      <Help text={form.description} /> {exists && <Link to={graphAddress(chosen)}>Open {chosen}</Link>}
    </>
  );
  const failures = error ? [{ code: "no_graphs", message: error }] : [];
  return (
    <Labelled label={label} help={help} required={required} problems={[...failures, ...problems]}>
      {(control) => (
        <select {...control} value={chosen} onChange={({ target }) => set(target.value || undefined)}>
          <option value="">Not set</option>
          {chosen && !exists && <option>{chosen}</option>}
          {groups.map(
            ([title, group]) =>
              group.length > 0 && (
                <optgroup key={title} label={title}>
                  {group.map(({ name }) => (
                    <option key={name}>{name}</option>
                  ))}
                </optgroup>
              ),
          )}
        </select>
      )}
    </Labelled>
  );
}
