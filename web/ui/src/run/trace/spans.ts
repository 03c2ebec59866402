// A journal as a tree. A step's address names all that it lies within, such as each[3]/helper/round/2/call/0.
import type { RunEvent } from "../../api/contract";
import { asText, at } from "../../json";
import { carriedCount } from "../following";
import { drawnPath } from "../repeats";
import { sum } from "../usage";

export type Kind = "node" | "item" | "round" | "model" | "judge" | "tool" | "read" | "write" | "question" | "wait";
export type Ending = "succeeded" | "failed" | "cancelled" | "skipped" | "superseded" | "in_doubt";

/** Why an agent called its model again. */
export type Reason = "recover" | "continue" | "rewrite";

/** Something that a run did, from when to when. */
export interface Span {
  step: string;
  kind: Kind;
  name: string;
  /** The path in the run of its node, or of the item that it is. */
  path: string;
  parent?: Span;
  children: Span[];
  /** In milliseconds. While it has no ending, `end` is when it was last heard of. */
  start: number;
  end: number;
  ending?: Ending;
  /** Those at its own address, and below it in no other span. */
  events: RunEvent[];
  agent?: boolean;
  reason?: Reason;
  carried: boolean;
  /** How many calls to a model were charged within it, and what they used. The usage is undefined if one did not say. */
  calls: number;
  usage?: unknown;
}

/** A time in which the run was waiting, and nothing in it ran. */
export interface Rest {
  from: number;
  /** Undefined while it lasts. */
  to?: number;
}

export interface Trace {
  /** The run. Its children are the outermost nodes. */
  root: Span;
  byStep: ReadonlyMap<string, Span>;
  /** By path on the canvas, each time that a node ran or a tool was called. */
  byNode: ReadonlyMap<string, readonly Span[]>;
  rests: readonly Rest[];
}

function newSpan(step: string, kind: Kind, name: string, path: string, start: number, carried: boolean): Span {
  return { step, kind, name, path, start, end: start, carried, children: [], events: [], calls: 0 };
}

const isImplied = ({ kind }: Span) => kind === "item" || kind === "round";
const lastPart = (path: string) => path.slice(path.lastIndexOf("/") + 1);
const isFirstAttempt = (step: string) => step.endsWith("/attempt/1");

/** Folds each event once, into spans that it changes in place. */
class Builder implements Trace {
  root = newSpan("", "node", "The run", "", 0, false);
  byStep = new Map([["", this.root]]);
  byNode = new Map<string, Span[]>();
  rests: Rest[] = [];
  folded = 0;
  private carried = 0;
  // Of the event being folded.
  private now = 0;
  private carrying = false;

  add(event: RunEvent) {
    if (this.folded === 0) [this.root.start, this.carried] = [Date.parse(event.at), carriedCount([event])];
    this.carrying = this.folded > 0 && this.folded <= this.carried;
    // The time of the run before is not this one's.
    this.now = this.carrying ? this.root.start : Math.max(Date.parse(event.at), this.root.start);
    this.folded++;
    const rest = this.rests.at(-1);
    if (rest && rest.to === undefined) {
      if (event.type !== "run.waiting") rest.to = this.now;
    } else if (event.type === "run.waiting") this.rests.push({ from: this.now });

    const span = this.spanOf(event);
    span.events.push(event);
    for (let outer: Span | undefined = span; outer; outer = outer.parent) {
      if (!outer.ending || outer.kind === "round") outer.end = Math.max(outer.end, this.now);
      outer.carried &&= this.carrying;
    }
  }

  /** Opens or ends what the event does, and returns the span that it belongs to. */
  private spanOf(event: RunEvent): Span {
    const { type, data, step = "", node = "" } = event;
    const around = this.locate(step);
    const own = (kind: Kind, name: string) => (around.step === step ? around : this.open(around, event, kind, name));
    const failed = at(data, "error") ? "failed" : undefined;
    const tool = () => own("tool", asText(at(data, "tool")) || lastPart(node));
    switch (type) {
      case "run.finished":
        return this.close(this.root, asText(at(data, "status")) as Ending);
      case "node.started":
        return own("node", lastPart(node));
      case "node.skipped":
        return this.close(own("node", lastPart(node)), "skipped");
      case "node.finished":
      case "node.failed":
        return this.close(own("node", lastPart(node)), failed ?? (at(data, "owner") ? "superseded" : "succeeded"));
      case "item.finished":
      case "item.failed":
        return this.close(around, failed ?? "succeeded");
      case "agent.started":
        return Object.assign(around, { agent: true });
      case "tool.started":
        return tool();
      case "tool.finished":
      case "tool.refused":
        return this.close(tool(), failed ?? "succeeded");
      case "tool.searched":
        return this.close(own("tool", "tool_search"), "succeeded");
      case "model.responded":
      case "model.retried":
      case "model.failed":
        return this.call(own("model", asText(at(data, "model"))), event);
      case "judge.responded":
      case "judge.retried":
      case "judge.failed":
        return this.call(own("judge", `Judge ${asText(at(data, "model"))}`), event);
      case "read.retried":
      case "read.finished":
        // A read that went well at once is all that its node did, and needs no row of its own.
        if (type === "read.finished" && isFirstAttempt(step)) return around;
        return this.close(this.took(own("read", `Read ${lastPart(step)}`), data), failed ?? "succeeded");
      case "effect.intended":
        return own("write", isFirstAttempt(step) ? "Write" : `Write ${lastPart(step)}`);
      case "effect.delivered":
      case "effect.failed":
      case "effect.in_doubt":
        if (around.kind !== "write") return around;
        return this.close(around, type === "effect.in_doubt" ? "in_doubt" : (failed ?? "succeeded"));
      case "approval.requested":
        return own("question", at(data, "kind") === "in_doubt" ? "Did it arrive?" : "Approval");
      case "approval.decided": {
        const refused = at(data, "expired") === true || ["reject", "fail"].includes(asText(at(data, "decision")));
        return this.close(own("question", "Approval"), refused ? "failed" : "succeeded");
      }
      case "wait.started":
        return own("wait", "Wait");
      case "wait.finished":
        return this.close(own("wait", "Wait"), "succeeded");
      default:
        return around;
    }
  }

  /** The innermost span at or around an address. No event starts an item or a round, so they are made here. */
  private locate(step: string): Span {
    let [address, span] = [step, this.byStep.get(step)];
    while (!span) {
      address = address.slice(0, Math.max(0, address.lastIndexOf("/"), address.lastIndexOf("[")));
      span = this.byStep.get(address);
    }
    const rest = step.slice(address.length);
    const [item] = /^\[\d+\]/.exec(rest) ?? [];
    if (item) return this.put(span, address + item, "item", span.name + item, span.path + item);
    const [round, number] = (span.agent ? /^\/round\/(\d+)/.exec(rest) : null) ?? [];
    if (!round) return span;
    const before = span.children.findLast(({ kind }) => kind === "round");
    const reason = before && (before.events.some(({ type }) => type === "agent.rewriting") ? "rewrite" : "continue");
    const made = this.put(span, address + round, "round", `Round ${number ?? ""}`, span.path);
    return Object.assign(made, { reason, ending: "succeeded" });
  }

  private put(parent: Span, step: string, kind: Kind, name: string, path: string): Span {
    const span = { ...newSpan(step, kind, name, path, this.now, this.carrying), parent };
    parent.children.push(span);
    this.byStep.set(step, span);
    return span;
  }

  private open(parent: Span, { type, step = "", node = "" }: RunEvent, kind: Kind, name: string): Span {
    const span = this.put(parent, step, kind, name, node);
    if (kind === "node" || type === "tool.started") {
      const [drawn, times] = [drawnPath(node), this.byNode.get(drawnPath(node))];
      if (times) times.push(span);
      else this.byNode.set(drawn, [span]);
    }
    return span;
  }

  /** An attempt is journalled at its end, with how long it took. */
  private took(span: Span, data: unknown): Span {
    const start = this.now - Number(at(data, "took_ms") ?? 0);
    let outer = span.parent;
    while (outer && isImplied(outer)) outer = outer.parent;
    span.start = Math.max(start, outer?.start ?? start);
    for (let made = span.parent; made && made !== outer; made = made.parent) {
      made.start = Math.min(made.start, span.start);
    }
    return span;
  }

  private call(span: Span, { type, step = "", data }: RunEvent): Span {
    const [responded, usage] = [type.endsWith(".responded"), at(data, "usage")];
    if (!isFirstAttempt(step)) span.reason = "recover";
    if (!this.carrying && (responded || usage)) {
      for (let outer: Span | undefined = span; outer; outer = outer.parent) {
        outer.usage = outer.calls++ === 0 ? usage : sum(outer.usage, usage);
      }
    }
    return this.close(this.took(span, data), responded ? "succeeded" : "failed");
  }

  private close(span: Span, ending: Ending): Span {
    if (!span.ending) span.end = Math.max(span.end, this.now);
    span.ending = ending;
    for (const inner of span.children) {
      if (!inner.ending) this.close(inner, "cancelled");
      else if (inner.kind === "round") this.close(inner, inner.ending);
    }
    return span;
  }
}

const built = new WeakMap<RunEvent, { builder: Builder; trace: Trace }>();
const empty = new Builder();

/**
 * The tree of a journal that only grows. Each call folds just the new events, and then gives a new Trace.
 * Its spans are the same objects, changed, so whatever draws one must follow the Trace.
 */
export function traceOf(events: readonly RunEvent[]): Trace {
  const [first] = events;
  if (!first) return empty;
  const known = built.get(first);
  if (known && known.builder.folded >= events.length) return known.trace;
  const builder = known?.builder ?? new Builder();
  for (const event of events.slice(builder.folded)) builder.add(event);
  const { root, byStep, byNode, rests } = builder;
  const trace = { root, byStep, byNode, rests };
  built.set(first, { builder, trace });
  return trace;
}

/** Whether it, or for a round any of its calls, is still under way. */
export function isOpen(span: Span): boolean {
  return !span.ending || (span.kind === "round" && span.children.some(isOpen));
}

/** The data of its first event of a type. */
export function dataIn({ events }: Span, type: string): unknown {
  return events.find((event) => event.type === type)?.data;
}
