import { Play } from "lucide-react";
import { useNavigate } from "react-router";
import { runAddress } from "../addresses";
import { playCase } from "../api/graphs";
import { Notice } from "../controls/Notice";
import { useAction } from "../controls/useAction";

interface Props {
  graph: string;
  cases: readonly string[];
  /** Resolves to false if the case must not be played after all. */
  before?: () => Promise<boolean>;
  after?: () => void;
}

/** Plays a case of the graph, and opens its run. */
export function usePlay({ graph, before, after }: Omit<Props, "cases">) {
  const navigate = useNavigate();
  const { busy, error, start } = useAction();
  function play(name: string) {
    start(async () => {
      if (!before || (await before())) await navigate(runAddress(await playCase(graph, name)));
      after?.();
    });
  }
  return { play, busy, error };
}

export function Cases({ cases, ...props }: Props) {
  const { play, busy, error } = usePlay(props);
  return (
    <div className="cases">
      {cases.map((name) => (
        <button key={name} disabled={busy} onClick={() => play(name)}>
          <Play /> <span>{name}</span>
        </button>
      ))}
      {error && <Notice tone="bad">{error}</Notice>}
    </div>
  );
}
