import { Pin, PinOff } from "lucide-react";
import type { Member } from "../document/bodies";
import { own } from "../json";
import { useTrial, useTrialStore } from "./trial";

/** For a node's panel: what can be done to try that node. */
export function NodeTry({ node: { path } }: { node: Member }) {
  const { pin, unpin } = useTrialStore().getState();
  const pinned = useTrial(({ pins }) => own(pins, path));
  const state = useTrial(({ shown }) => own(shown?.nodes, path));
  return pinned ? (
    <button className="small" onClick={() => unpin(path)}>
      <PinOff /> Unpin
    </button>
  ) : (
    <button className="small" disabled={!state} onClick={() => pin(path, state?.result, state?.port)}>
      <Pin /> Pin result
    </button>
  );
}
