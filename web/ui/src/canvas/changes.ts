import { createContext } from "react";
import type { Change } from "../document/comparison";

/** Where two versions are compared: by a node's path or an edge's id, what became of it. */
export const ChangesContext = createContext<ReadonlyMap<string, Change>>(new Map());
