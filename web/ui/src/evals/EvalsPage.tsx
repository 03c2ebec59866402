import { useParams, useSearchParams } from "react-router";
import { EvalList } from "./EvalList";
import { EvalReport } from "./EvalReport";

/** A graph's evals or, with an id after its address, one of them. */
export function EvalsPage() {
  const { name = "", "*": id } = useParams();
  const cursor = useSearchParams()[0].get("cursor") ?? undefined;
  return (
    <main className="page evals">
      {id ? <EvalReport key={id} name={name} id={id} /> : <EvalList key={cursor} name={name} cursor={cursor} />}
    </main>
  );
}
