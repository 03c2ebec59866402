import { Carried, Status } from "../controls/Status";
import { own } from "../json";
import { drawnPath, itemsKey, waitsForTime } from "../run/repeats";
import { counted, whole } from "../run/usage";
import { typeAt } from "./NodeTitle";
import { useScene, type Scene } from "./scene";

/** Where a node stands in a run: its status or, in a body, how many of its items have each. */
export function NodeProgress({ path }: { path: string }) {
  const state = useScene((scene) => own(scene.run?.nodes, path));
  const counts = useScene((scene) => own(scene.tallies, path)?.counts);
  const timed = useScene(({ run }) => run && waitsForTime(run, path));
  const stream = useScene(
    ({ streams = {} }) => Object.entries(streams).find(([node]) => drawnPath(node) === path)?.[1].text,
  );
  const stopReason = useScene((scene) => scene.run?.summary.agents.findLast(({ node }) => node === path)?.stop_reason);
  if (!state && !counts) return null;
  const reason = state?.error?.code ?? (state?.status === "succeeded" && stopReason);
  return (
    <div className={counts ? "node-progress several" : "node-progress"}>
      {state && <Status status={state.status} owner={state.owner} timed={timed} />}
      {counts?.map(([status, count]) => (
        <Status key={status} status={status} count={count} timed={timed} />
      ))}
      {state?.carried && <Carried />}
      {reason && <code>{reason}</code>}
      {stream && (
        <p className="node-stream">
          <span>{stream.slice(-200)}</span>
        </p>
      )}
    </div>
  );
}

/** A body that is repeated over a list has items. Any other has turns. */
export function repeatOf(scene: Scene, frame: string): "item" | "turn" {
  return own(typeAt(scene, frame)?.form.properties, "items") ? "item" : "turn";
}

export function FrameProgress({ path }: { path: string }) {
  const repeat = useScene((scene) => repeatOf(scene, path));
  const status = useScene((scene) => own(scene.run?.nodes, path)?.status);
  const counts = new Map(useScene((scene) => own(scene.tallies, itemsKey(path))?.counts));
  const [finished, failed] = [counts.get("succeeded") ?? 0, counts.get("failed") ?? 0];
  const underWay = status === "running" || status === "waiting";
  if (counts.size === 0 && !underWay && status !== "succeeded") return null;
  return (
    <p className="frame-progress">
      {repeat === "turn" && underWay ? `Turn ${finished + 1}` : `${counted(finished, repeat)} finished`}
      {failed > 0 && <span className="problem bad"> · {whole.format(failed)} failed</span>}
    </p>
  );
}
