import { RotateCcw } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Link } from "react-router";
import { anyRunAddress } from "../addresses";
import { api, body } from "../api/client";
import type { Diagnosis as Found } from "../api/contract";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { messageOf } from "../controls/useAction";
import { useMay } from "../team/role";
import { useFollowing } from "./following";
import { Points } from "./Points";
import { RetryDialog } from "./retry/RetryDialog";

/** What the journal of a failed or cancelled run shows, apart from what might explain it, and the way to its retry. */
export function Diagnosis() {
  const id = useFollowing(({ run }) => run.id);
  const builds = useMay("builder");
  const trial = useFollowing(({ run }) => Boolean(run.trial));
  const [{ found, error }, setAnswer] = useState<{ found?: Found; error?: string }>({});
  const [reads, setReads] = useState(0);
  const [retrying, setRetrying] = useState(false);
  const readAgain = () => setReads((n) => n + 1);
  useEffect(() => {
    body(api.GET("/runs/{id}/diagnosis", { params: { path: { id } } })).then(
      (found) => setAnswer({ found }),
      (error: unknown) => setAnswer((known) => ({ ...known, error: messageOf(error) })),
    );
  }, [id, reads]);

  return (
    <Section title="Diagnosis">
      {error && (
        <Notice tone="bad">
          {error}{" "}
          <button className="link" onClick={readAgain}>
            Read it again
          </button>
        </Notice>
      )}
      {found && (
        <>
          {found.retried_by ? (
            <Notice tone="info">
              It was retried as <Link to={anyRunAddress(found.retried_by)}>run {found.retried_by.slice(-8)}</Link>.
            </Notice>
          ) : trial ? (
            <p className="help">
              A test run with pins or previewed writes is not retried. Load it into the draft, and try that.
            </p>
          ) : (
            builds && (
              <div className="doubt">
                <button className="primary" onClick={() => setRetrying(true)}>
                  <RotateCcw /> Retry…
                </button>
                <span className="help">
                  {found.transient ? "It can be retried as it is." : "A retry needs a change, or new evidence."}
                </span>
              </div>
            )
          )}
          {found.next_check && (
            <Finding title="Next check" tone="info">
              <p>{found.next_check}</p>
            </Finding>
          )}
          <Finding title="Observed" tone="plain">
            <Points points={found.observed} />
          </Finding>
          {found.hypotheses.length > 0 && (
            <Finding title="Still open" tone="warn">
              <p className="help">Any of these could explain it. None is known to.</p>
              <Points points={found.hypotheses} />
            </Finding>
          )}
          {retrying && <RetryDialog diagnosis={found} outdated={readAgain} close={() => setRetrying(false)} />}
        </>
      )}
    </Section>
  );
}

function Finding({ title, tone, children }: { title: string; tone: string; children: ReactNode }) {
  return (
    <div className={`finding entry ${tone}`} role="group" aria-label={title}>
      <h4>{title}</h4>
      {children}
    </div>
  );
}
