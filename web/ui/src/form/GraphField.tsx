import { Link } from "react-router";
import { graphAddress } from "../addresses";
import { api, body } from "../api/client";
import { useLoaded } from "../controls/useLoaded";
import { useDraft } from "../editor/draft";
import { asText } from "../json";
import { One } from "./Frames";
import type { Setting } from "./setting";

/** Another graph's name. One that is written and does not exist stays among the choices. */
export function GraphField(setting: Setting) {
  const { value, set, problems } = setting;
  const self = useDraft((draft) => draft.stored.name);
  const { value: listed, error } = useLoaded(() => body(api.GET("/graphs")));
  const chosen = asText(value);
  const others = listed?.graphs.filter(({ name }) => name !== self) ?? [];
  const exists = others.some(({ name }) => name === chosen);
  const groups = [
    ["Published", others.filter(({ version }) => version)],
    ["Not published yet", others.filter(({ version }) => !version)],
  ] as const;
  const failures = error ? [{ code: "no_graphs", message: error }] : [];
  return (
    <One
      setting={{ ...setting, problems: [...failures, ...problems] }}
      extra={exists && <Link to={graphAddress(chosen)}>Open {chosen}</Link>}
    >
      {(control) => (
        <select {...control} value={chosen} onChange={({ target }) => set(target.value || undefined)}>
          <option value="">Choose…</option>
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
    </One>
  );
}
