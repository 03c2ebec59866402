import { useEffect, useState } from "react";
import { Link, useNavigate } from "react-router";
import { runAddress } from "../addresses";
import { api, body, Refusal } from "../api/client";
import type { Diagnosis } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { JsonInput, typedJson } from "../controls/JsonInput";
import { Labelled } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { messageOf } from "../controls/useAction";
import { isDirty, useDraft } from "../editor/draft";
import { prettyJson, same } from "../json";
import { useFollowing } from "./following";

interface Props {
  diagnosis: Diagnosis;
  /** Someone else has retried the run since the diagnosis was read. */
  outdated: () => void;
  close: () => void;
}

const staleEvidence =
  "No run was made. This graph has failed on this input, with these connections, in a way that does not pass by itself. " +
  "Change one of them, or say under Evidence what you have learned. Evidence that was given before does not count.";

export function RetryDialog({ diagnosis, outdated, close }: Props) {
  const navigate = useNavigate();
  const run = useFollowing((following) => following.run);
  const save = useDraft((draft) => draft.save);
  const dirty = useDraft(isDirty);
  const [{ versions, error }, setListed] = useState<{ versions?: { version: number }[]; error?: string }>({});
  const [source, setSource] = useState("same");
  const [text, setText] = useState(() => prettyJson(run.input));
  const [evidence, setEvidence] = useState("");
  const [startOver, setStartOver] = useState(false);
  useEffect(() => {
    body(api.GET("/graphs/{name}/versions", { params: { path: { name: run.graph } } })).then(
      setListed,
      (error: unknown) => setListed({ error: messageOf(error) }),
    );
  }, [run.graph]);

  async function retry() {
    const input = typedJson(text);
    const draft = source === "draft";
    if (draft && !(await save())) return;
    const request = {
      draft,
      version: Number(source) || undefined,
      input: same(input, run.input) ? undefined : input,
      evidence: evidence.trim() ? [evidence.trim()] : undefined,
      start_over: startOver,
    };
    try {
      await navigate(
        runAddress(await body(api.POST("/runs/{id}/retry", { params: { path: { id: run.id } }, body: request }))),
      );
    } catch (error) {
      const code = error instanceof Refusal ? error.code : "";
      if (code === "already_retried") outdated();
      throw code === "stale_evidence" ? new Error(staleEvidence) : error;
    }
  }

  if (diagnosis.retried_by) {
    return (
      <Dialog title="Retry as a new run" close={close}>
        <Notice tone="warn">
          A run has one retry, and this one has had it:{" "}
          <Link to={runAddress({ graph: run.graph, id: diagnosis.retried_by })}>
            run {diagnosis.retried_by.slice(-8)}
          </Link>
          . No other was made.
        </Notice>
      </Dialog>
    );
  }
  return (
    <Dialog title="Retry as a new run" close={close} wide>
      <ActionForm submit={source === "draft" && dirty ? "Save and retry" : "Retry"} action={retry} cancel={close}>
        <Labelled label="Version" help={error ?? "Nodes that finished, and have not changed, keep their results."}>
          {(control) => (
            <select {...control} value={source} onChange={({ target }) => setSource(target.value)}>
              <option value="same">The same as this run</option>
              <option value="draft">The draft as it is now</option>
              {versions
                ?.filter(({ version }) => version !== run.version)
                .map(({ version }) => (
                  <option key={version} value={version}>
                    Version {version}
                  </option>
                ))}
            </select>
          )}
        </Labelled>
        <JsonInput label="Input" help="With another input, nothing is carried." text={text} set={setText} />
        <Labelled
          label="Evidence"
          help={`What you have learned since. ${diagnosis.next_check && `The next check was: ${diagnosis.next_check}`}`}
        >
          {(control) => <textarea {...control} value={evidence} onChange={({ target }) => setEvidence(target.value)} />}
        </Labelled>
        <Labelled
          label="Start over"
          help="Carry nothing. If anything was sent before, each write waits for you."
          inline
        >
          {(control) => (
            <input
              {...control}
              type="checkbox"
              checked={startOver}
              onChange={({ target }) => setStartOver(target.checked)}
            />
          )}
        </Labelled>
        {!run.scripted && <Notice tone="warn">The retry is real. It calls the model, and its writes are sent.</Notice>}
      </ActionForm>
    </Dialog>
  );
}
