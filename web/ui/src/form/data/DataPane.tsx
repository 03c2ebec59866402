import { ChevronDown, ChevronUp } from "lucide-react";
import { useCallback, useEffect, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { create } from "zustand";
import { FileLinks } from "../../controls/FileLinks";
import { Notice } from "../../controls/Notice";
import { DataTree } from "./DataTree";
import { LastInput } from "./LastInput";
import { useLookout, useSeen } from "./lookout";

const sides = ["Last input", "Last output"] as const;
type Side = (typeof sides)[number];

/** Hiding the data outlasts a node's panel. */
const usePane = create(() => ({ open: true }));

/** What a node can read and what it gave, under its settings. Its children are the ways to get a result, so using one turns to that. */
export function DataPane({ children }: { children: ReactNode }) {
  const { open } = usePane();
  const [side, setSide] = useState<Side>("Last input");
  const show = useCallback((next: Side) => {
    setSide(next);
    usePane.setState({ open: true });
  }, []);
  const lookout = useLookout();
  const error = useSeen((seen) => seen.error);
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    function browse() {
      flushSync(() => show("Last input"));
      pane.current?.querySelector<HTMLElement>("[role=treeitem][tabindex='0']")?.focus();
    }
    lookout.setState({ browse });
  }, [lookout, show]);
  return (
    <section ref={pane} className={open ? "data-pane open" : "data-pane"} aria-label="Data">
      <header>
        {sides.map((name) => (
          <button key={name} aria-pressed={open && name === side} onClick={() => show(name)}>
            {name}
          </button>
        ))}
        <ItemChoice />
        <button
          className="icon"
          aria-label={open ? "Hide the data" : "Show the data"}
          onClick={() => usePane.setState({ open: !open })}
        >
          {open ? <ChevronDown /> : <ChevronUp />}
        </button>
      </header>
      {open && error && <Notice tone="warn">{error}</Notice>}
      {open && (side === "Last input" ? <LastInput /> : <LastOutput />)}
      <footer onClick={() => setSide("Last output")}>{children}</footer>
    </section>
  );
}

function ItemChoice() {
  const lookout = useLookout();
  const item = useSeen((seen) => seen.item);
  const count = Math.max(useSeen((seen) => seen.vantage?.items) ?? 0, item + 1);
  if (count === 1) return null;
  return (
    <select
      aria-label="Item to show"
      value={item}
      onChange={({ target }) => lookout.setState({ item: target.selectedIndex })}
    >
      {Array.from({ length: Math.min(count, 1000) }, (_, i) => (
        <option key={i} value={i}>
          Index {i}
        </option>
      ))}
    </select>
  );
}

function LastOutput() {
  const output = useSeen((seen) => seen.vantage?.output);
  return (
    <div className="data-scroll">
      {output?.from === "none" && <p className="help">This node has no result yet. Run it, or the whole draft.</p>}
      {output && output.from !== "none" && (
        <>
          <DataTree label="What this node gave" readings={[output]} opens={() => true} />
          <FileLinks value={output.value} />
        </>
      )}
    </div>
  );
}
