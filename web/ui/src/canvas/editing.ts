import { createContext } from "react";
import type { GraphDocument, Point } from "../document/document";
import type { Port } from "./wiring";

/** Where a new node goes. With nothing set, it is wherever there is room. */
export interface Placing {
  /** The frame that takes it, or "". A port or an edge says this by itself. */
  owner?: string;
  /** Its position in that scope. */
  spot?: Point;
  /** It is wired to this port. */
  port?: Port;
  /** The id of the edge that is led through it. */
  edge?: string;
}

/** What the picker is opened for. */
export interface Picking extends Placing {
  /** The point of the screen to open at. */
  near?: Point;
  /** The nodes that are there come before the types. */
  nodesFirst?: boolean;
}

export interface Editing {
  edit: (change: (document: GraphDocument) => GraphDocument) => void;
  add: (type: string, placing: Placing) => void;
  pick: (picking: Picking) => void;
}

/** Undefined where the graph cannot be changed. Its value must keep its identity, since every node reads it. */
export const EditingContext = createContext<Editing | undefined>(undefined);
