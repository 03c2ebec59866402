import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ComponentProps } from "react";
import { useQuery } from "../../controls/useQuery";
import { capitalised } from "../../controls/words";
import { filtersIn, periods, statuses, type Filters } from "./filters";

interface Props {
  /** Absent on the page of one graph. */
  graphs?: readonly string[];
  versions: readonly number[];
}

export function FilterBar({ graphs, versions }: Props) {
  const [query, changeQuery] = useQuery();
  const filters = filtersIn(query);
  const change = (changes: Partial<Filters>, replace = false) => changeQuery({ ...changes, cursor: "" }, replace);
  const typed = (name: keyof Filters) => ({
    value: filters[name],
    set: (text: string) => change({ [name]: text }, filters[name] !== ""),
  });
  const custom = filters.time === "custom" || Boolean(filters.since || filters.until);
  return (
    <div className="filter-bar" role="search">
      <div className="filter-search">
        <Search />
        <Typed
          type="search"
          aria-label="Search runs"
          placeholder="Search ids, input, output and errors"
          maxLength={200}
          {...typed("search")}
        />
      </div>
      {graphs && (
        <Choice
          label="Graph"
          any="All graphs"
          value={filters.graph}
          options={graphs.map((name) => [name, name])}
          set={(graph) => change({ graph, version: "" })}
        />
      )}
      <Choice
        label="Status"
        any="Any status"
        value={filters.status}
        options={statuses.map((status) => [status, capitalised(status)])}
        set={(status) => change({ status })}
      />
      <Choice
        label="Version"
        any="Any version"
        value={filters.version}
        options={[["0", "Drafts"], ...versions.map((n) => [String(n), `Version ${n}`] as const)]}
        set={(version) => change({ version })}
      />
      <Choice
        label="Time"
        any="Any time"
        value={custom ? "custom" : filters.time}
        options={[...Object.entries(periods).map(([key, [name]]) => [key, name] as const), ["custom", "Between…"]]}
        set={(time) => change({ time, since: "", until: "" })}
      />
      <Typed aria-label="User" placeholder="User" {...typed("user")} />
      <Typed aria-label="Conversation" placeholder="Conversation" {...typed("conversation")} />
      {custom && (
        <div className="filter-times">
          <Moment label="From" {...typed("since")} />
          <Moment label="Before" {...typed("until")} />
        </div>
      )}
    </div>
  );
}

interface Bound {
  value: string;
  set: (value: string) => void;
}

type ChoiceProps = Bound & { label: string; any: string; options: readonly (readonly [string, string])[] };

function Choice({ label, any, value, options, set }: ChoiceProps) {
  return (
    <select
      aria-label={label}
      className={value ? "set" : undefined}
      value={value}
      onChange={({ target }) => set(target.value)}
    >
      <option value="">{any}</option>
      {options.map(([key, name]) => (
        <option key={key} value={key}>
          {name}
        </option>
      ))}
      {value && !options.some(([key]) => key === value) && <option>{value}</option>}
    </select>
  );
}

const pauseMs = 250;

/** A filter that applies once the typing pauses. */
function Typed({ value, set, ...input }: Bound & Omit<ComponentProps<"input">, "value">) {
  const [typed, setTyped] = useState<string>();
  if (typed === value) setTyped(undefined);
  const apply = useEffectEvent(set);
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => apply(typed), pauseMs);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      {...input}
      className={value ? "set" : undefined}
      spellCheck={false}
      autoComplete="off"
      value={typed ?? value}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
}

/** The URL has the instant, so that a link means the same in every time zone. The field has the local time. */
function Moment({ label, value, set }: Bound & { label: string }) {
  const at = new Date(value);
  const local = Number.isNaN(at.getTime())
    ? ""
    : new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString();
  return (
    <label>
      {label}
      <Typed
        type="datetime-local"
        max="9999-12-31T23:59"
        value={local.slice(0, 16)}
        set={(text) => set(text && new Date(text).toISOString())}
      />
    </label>
  );
}
