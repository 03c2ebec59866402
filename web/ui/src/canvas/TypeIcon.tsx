import {
  Archive,
  Bot,
  Braces,
  CircleHelp,
  Clock,
  Code,
  Database,
  Globe,
  Hand,
  Layers,
  LogIn,
  Mail,
  MessageSquare,
  Plug,
  Repeat,
  Reply,
  Send,
  Split,
  Tags,
  Webhook,
  Workflow,
  Wrench,
} from "lucide-react";
import { createElement } from "react";
import type { NodeType } from "../api/contract";
import { own } from "../json";

const ofGroup = { flow: Workflow, agent: Bot, tool: Wrench, output: Send };

const ofName = {
  input: LogIn,
  transform: Braces,
  switch: Split,
  for_each: Layers,
  loop: Repeat,
  approval: Hand,
  wait: Clock,
  state: Archive,
  classify: Tags,
  http: Globe,
  sql: Database,
  mcp: Plug,
  code: Code,
  email: Mail,
  slack: MessageSquare,
  response: Reply,
  webhook: Webhook,
};

/** A type's colour is its group's. So is its icon unless its name has one here, so a new type needs none of its own. */
export function TypeIcon({ type }: { type: NodeType | undefined }) {
  const icon = type ? (own(ofName, type.name.replace(/.*\./, "")) ?? ofGroup[type.group]) : CircleHelp;
  return (
    <span className="type-icon" data-group={type?.group}>
      {createElement(icon)}
    </span>
  );
}
