import { Bot, CircleHelp, LogIn, Send, Workflow, Wrench } from "lucide-react";
import type { NodeType } from "../api/contract";

const icons = { flow: Workflow, agent: Bot, tool: Wrench, output: Send };

/** A node's icon and colour come from its type's group, so a new type needs none of its own. */
export function GroupIcon({ group, entry }: { group: NodeType["group"] | undefined; entry?: boolean }) {
  const Icon = entry ? LogIn : group ? icons[group] : CircleHelp;
  return (
    <span className="group-icon" data-group={group}>
      <Icon />
    </span>
  );
}
