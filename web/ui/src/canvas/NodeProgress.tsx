import { Carried, Status } from "../controls/Status";
import { counted, whole } from "../controls/words";
import { own } from "../json";
import { Counters } from "../run/agent/Counters";
import { callsKey } from "../run/passes";
import { drawnPath, itemsKey, waitsForTime } from "../run/repeats";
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
  // In a body, the card has the counters of the latest item.
  const agent = useScene(({ run, report }) =>
    own(report.nodes, path)?.takes_tools
      ? run?.summary.agents.findLast(({ node }) => drawnPath(node) === path)
      : undefined,
  );
  const previewed = useScene(({ run }) =>
    run?.effects.some(({ node, status }) => node === path && status === "previewed"),
  );
  const calls = useScene((scene) => own(scene.passes, callsKey(path)) ?? 0);
  if (!state && !counts) return null;
  const reason = state?.error?.code ?? (state?.status === "succeeded" && agent?.stop_reason);
  return (
    <div className={counts ? "node-progress several" : "node-progress"}>
      {state && (
        <Status
          status={previewed && state.status === "succeeded" ? "previewed" : state.status}
          owner={state.owner}
          timed={timed}
        />
      )}
      {counts?.map(([status, count]) => (
        <Status key={status} status={status} count={count} timed={timed} />
      ))}
      {state?.carried && <Carried />}
      {reason && <code>{reason}</code>}
      {calls > 1 && <code>{counted(calls, "call")}</code>}
      {agent && <Counters agent={agent} />}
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
