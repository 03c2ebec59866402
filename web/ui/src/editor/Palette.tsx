import { useLayoutEffect, useRef, useState, type KeyboardEvent } from "react";
import type { Picking } from "../canvas/editing";
import { TypeIcon } from "../canvas/TypeIcon";
import { typeFormat } from "../canvas/useGestures";
import { portFacing } from "../canvas/wiring";
import { isComposing } from "../controls/composition";
import { Help } from "../controls/Help";
import { choicesFor, handlesAt, sectionsOf, type Choice } from "./choices";
import { useDraftStore } from "./draft";
import type { Commands } from "./useCommands";

const margin = 12;

interface Props {
  picking: Picking;
  commands: Commands;
  close: () => void;
}

/** The picker: a type to add, a node to wire to, or one to go to. It is open for as long as it is rendered. */
export function Palette({ picking: asked, commands, close }: Props) {
  const scene = useDraftStore().getState();
  const [picking, setPicking] = useState(asked);
  const [query, setQuery] = useState("");
  const [pointed, setPointed] = useState<Choice>();
  const menu = useRef<HTMLDivElement>(null);
  const choices = choicesFor(scene, picking, query);
  const current = pointed ?? (query.trim() ? choices[0] : undefined);
  const { port, edge } = picking;

  useLayoutEffect(() => {
    const element = menu.current;
    if (!element) return;
    element.showPopover();
    element.querySelector("input")?.focus();
    if (!asked.near) return;
    const within = (wanted: number, room: string) => `max(${margin}px, min(${wanted}px, ${room} - ${margin}px))`;
    const top = within(asked.near.y - 2 * margin, `100dvh - ${element.offsetHeight}px`);
    const left = within(asked.near.x + margin, `100vw - ${element.offsetWidth}px`);
    Object.assign(element.style, { top, left, maxHeight: `calc(100dvh - ${top} - ${margin}px)` });
  }, [asked]);

  function choose({ type, path }: Choice) {
    close();
    if (path && port) commands.wire(port, portFacing(scene, port, path));
    else if (path) commands.show(path);
    else if (type) commands.add(type.name, picking);
  }

  function step(event: KeyboardEvent) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by || isComposing(event) || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("[type=search], section button")];
    stops[stops.findIndex((stop) => stop === event.target) + by]?.focus();
  }

  return (
    <div
      ref={menu}
      popover="auto"
      className="palette nokey"
      role="group"
      aria-label="Node types"
      onToggle={({ newState }) => newState === "closed" && close()}
      onKeyDown={step}
    >
      <header>
        <input
          type="search"
          aria-label="Search the types"
          placeholder={edge ? "Search for a node to insert" : "Search"}
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setPointed(undefined);
          }}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || isComposing(event) || !current) return;
            event.preventDefault();
            choose(current);
          }}
        />
        {port && (
          <select
            aria-label="Port"
            value={port.handle}
            onChange={({ target }) => {
              setPicking({ ...picking, spot: undefined, port: { ...port, handle: target.value } });
              setPointed(undefined);
            }}
          >
            {handlesAt(scene, port.node).map(([handle, title]) => (
              <option key={handle} value={handle}>
                {title}
              </option>
            ))}
          </select>
        )}
        {asked.owner && (
          <label className="check">
            <input
              type="checkbox"
              checked={picking.owner !== ""}
              onChange={({ target }) => setPicking({ owner: target.checked ? asked.owner : "" })}
            />
            <span>
              Inside <b>{asked.owner}</b>
            </span>
          </label>
        )}
      </header>
      {sectionsOf(choices, picking).map((section) => (
        <section key={section}>
          <h3>{section}</h3>
          {choices
            .filter((choice) => choice.section === section)
            .map((choice) => (
              <button
                key={choice.path ?? choice.title}
                className={isSame(choice, current) ? "current" : undefined}
                aria-description={choice.path ? choice.type?.title : choice.type?.help}
                draggable={!choice.path && !port}
                onDragStart={({ dataTransfer }) => {
                  dataTransfer.setData(typeFormat, choice.type?.name ?? "");
                  // Closing it at once would end the drag.
                  setTimeout(close);
                }}
                onPointerMove={() => isSame(choice, pointed) || setPointed(choice)}
                onFocus={() => setPointed(choice)}
                onClick={() => choose(choice)}
              >
                <TypeIcon type={choice.type} />
                <span>{choice.title}</span>
              </button>
            ))}
        </section>
      ))}
      <footer className="help">
        <Hint current={current} found={choices.length > 0} picking={picking} />
      </footer>
    </div>
  );
}

function isSame(choice: Choice, other: Choice | undefined): boolean {
  return choice.path === other?.path && choice.type === other?.type;
}

function Hint({ current, found, picking: { port, edge } }: { current?: Choice; found: boolean; picking: Picking }) {
  if (current) {
    return (
      <>
        <b>{current.path ?? current.title}.</b>{" "}
        {current.path ? port ? "Wire to this node." : "Select this node." : <Help text={current.type?.help} />}
      </>
    );
  }
  if (!found) return port || edge ? "Nothing that fits here has those words." : "Nothing has those words.";
  if (edge) return `The new node goes into the edge ${edge}.`;
  return port
    ? "These fit the port. The one that you choose is wired to it."
    : "Click a type to add it, or drag it to its place or onto an edge.";
}
