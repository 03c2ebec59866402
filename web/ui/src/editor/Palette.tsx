import { Panel } from "@xyflow/react";
import { Plus } from "lucide-react";
import { useId, useRef, useState, type KeyboardEvent } from "react";
import type { NodeType } from "../api/contract";
import { TypeIcon } from "../canvas/TypeIcon";
import { typeFormat } from "../canvas/useGestures";
import { isComposing } from "../controls/composition";
import { Empty } from "../controls/Empty";
import { Help } from "../controls/Help";
import { nodesOf } from "../document/document";
import { useDraft } from "./draft";
import { selectedScope, useAdding } from "./useAdding";

const groups: Record<NodeType["group"], string> = { flow: "Flow", agent: "Agents", tool: "Tools", output: "Outputs" };

/** The types that have every word of a query, those that have them in their name first. */
function search(types: readonly NodeType[], query: string): NodeType[] {
  const words = query.toLowerCase().split(/\s+/);
  const has = (...texts: string[]) => words.every((word) => texts.join(" ").toLowerCase().includes(word));
  const named = types.filter(({ title, name }) => has(title, name));
  return [...new Set([...named, ...types.filter(({ title, name, help }) => has(title, name, help))])];
}

export function Palette() {
  const types = useDraft((draft) => draft.types);
  const empty = useDraft((draft) => Object.keys(nodesOf(draft.document)).length === 0);
  const selected = useDraft(selectedScope);
  const addTo = useAdding();
  const [query, setQuery] = useState("");
  const [outside, setOutside] = useState(false);
  const [pointed, setPointed] = useState<NodeType>();
  const menu = useRef<HTMLDivElement>(null);
  const menuId = useId();
  const found = search(types, query);
  const current = pointed ?? (query.trim() ? found[0] : undefined);

  function add(type: NodeType) {
    addTo(type.name, outside ? "" : selected);
    menu.current?.hidePopover();
  }

  function reset() {
    setQuery("");
    setOutside(false);
    setPointed(undefined);
  }

  function step(event: KeyboardEvent) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by || isComposing(event)) return;
    event.preventDefault();
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("[type=search], section button")];
    stops[stops.findIndex((stop) => stop === event.target) + by]?.focus();
  }

  return (
    <>
      <Panel position="top-left">
        <button className="raised" popoverTarget={menuId}>
          <Plus /> Add node
        </button>
      </Panel>
      <div
        ref={menu}
        id={menuId}
        popover="auto"
        className="palette nokey"
        role="group"
        aria-label="Node types"
        onBeforeToggle={reset}
        onKeyDown={step}
      >
        <header>
          <input
            // React's autoFocus acts once, on mounting. The attribute acts each time that the popover opens.
            ref={(input) => input?.setAttribute("autofocus", "")}
            type="search"
            aria-label="Search the types"
            placeholder="Search"
            value={query}
            onChange={(event) => {
              setQuery(event.target.value);
              setPointed(undefined);
            }}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || isComposing(event) || !current) return;
              // The focus goes back to the button that opens the palette, which must not get this key.
              event.preventDefault();
              add(current);
            }}
          />
          {selected && (
            <label className="check">
              <input type="checkbox" checked={!outside} onChange={({ target }) => setOutside(!target.checked)} />
              <span>
                Inside <b>{selected}</b>
              </span>
            </label>
          )}
        </header>
        {Object.entries(groups)
          .filter(([group]) => found.some((type) => type.group === group))
          .map(([group, title]) => (
            <section key={group}>
              <h3>{title}</h3>
              {found
                .filter((type) => type.group === group)
                .map((type) => (
                  <button
                    key={type.name}
                    className={type === current ? "current" : undefined}
                    aria-description={type.help}
                    draggable
                    onDragStart={({ dataTransfer }) => {
                      dataTransfer.setData(typeFormat, type.name);
                      // Hiding it at once would end the drag.
                      setTimeout(() => menu.current?.hidePopover());
                    }}
                    onPointerMove={() => setPointed(type)}
                    onFocus={() => setPointed(type)}
                    onClick={() => add(type)}
                  >
                    <TypeIcon type={type} />
                    {type.title}
                  </button>
                ))}
            </section>
          ))}
        <footer className="help">
          {current ? (
            <>
              <b>{current.title}.</b> <Help text={current.help} />
            </>
          ) : found.length > 0 ? (
            "Click a type to add it, or drag it to where it should go."
          ) : (
            "No type has those words."
          )}
        </footer>
      </div>
      {empty && (
        <div className="canvas-empty">
          <Empty title="An empty canvas">
            <p>Start with an input, where each run begins. Then add an agent, its tools and an output.</p>
            <button className="primary" popoverTarget={menuId}>
              <Plus /> Add the first node
            </button>
          </Empty>
        </div>
      )}
    </>
  );
}
