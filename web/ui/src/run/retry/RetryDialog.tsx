import { use, useState } from "react";
import { Link, useNavigate } from "react-router";
import { anyRunAddress, runAddress } from "../../addresses";
import { api, body, Refusal } from "../../api/client";
import type { Diagnosis } from "../../api/contract";
import { getVersion, listVersions } from "../../api/graphs";
import { ActionForm } from "../../controls/ActionForm";
import { Dialog } from "../../controls/Dialog";
import { JsonInput, typedJson } from "../../controls/JsonInput";
import { Labelled } from "../../controls/Labelled";
import { Notice } from "../../controls/Notice";
import { useLoaded } from "../../controls/useLoaded";
import { DraftContext } from "../../editor/draft";
import { at, prettyJson, same, toJson } from "../../json";
import { useFollowing } from "../following";
import { RetryPlan, type Plan } from "./RetryPlan";
import { RetrySecrets, type Tokens } from "./RetrySecrets";
import { usePreview } from "./usePreview";
import { valueChanges } from "./valueChanges";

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
  const ran = useFollowing((following) => following.document);
  // Null if the run's graph is not stored.
  const drafts = use(DraftContext);
  const name = run.graph;
  const { value: listed, error } = useLoaded(async () => (drafts ? listVersions(name) : undefined));
  const [source, setSource] = useState("same");
  const [text, setText] = useState(() => prettyJson(run.input));
  const [evidence, setEvidence] = useState("");
  const [startOver, setStartOver] = useState(false);
  const [tokens, setTokens] = useState<Tokens>({});
  const params = { path: { id: run.id } };

  async function request() {
    const input = typedJson(text);
    const draft = source === "draft";
    if (draft && !(await drafts?.getState().save())) throw new Error("The draft could not be saved.");
    return {
      draft,
      version: Number(source) || undefined,
      input: same(input, run.input) ? undefined : input,
      evidence: evidence.trim() ? [evidence.trim()] : undefined,
      start_over: startOver,
    };
  }

  async function chosenDocument(): Promise<unknown> {
    if (source === "same") return ran;
    if (source === "draft") return drafts?.getState().document;
    return (await getVersion(name, Number(source))).document;
  }

  const preview = usePreview(toJson([source, text, evidence, startOver, tokens]), async (): Promise<Plan> => {
    const asked = await request();
    const [plan, chosen] = await Promise.all([
      body(api.POST("/runs/{id}/retry/preview", { params, body: { ...asked, secrets: tokens } })),
      chosenDocument(),
    ]);
    const settings = valueChanges(at(ran, "nodes"), at(chosen, "nodes"))
      .filter(({ path }) => path.includes(".settings"))
      .map((change) => ({ ...change, path: change.path.replaceAll(".settings.", ".") }));
    return { ...plan, values: [...valueChanges(run.input, asked.input ?? run.input, "input"), ...settings] };
  });
  const uses = preview.value?.secrets ?? [];

  async function retry() {
    const given = Object.entries(tokens).filter(
      ([connection, token]) => token.trim() && uses.some((other) => other.connection === connection),
    );
    const asked = { ...(await request()), secrets: given.length > 0 ? Object.fromEntries(given) : undefined };
    try {
      const made = await body(api.POST("/runs/{id}/retry", { params, body: asked }));
      await navigate(drafts ? runAddress(made) : anyRunAddress(made.id));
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
          <Link to={anyRunAddress(diagnosis.retried_by)}>run {diagnosis.retried_by.slice(-8)}</Link>. No other was made.
        </Notice>
      </Dialog>
    );
  }
  return (
    <Dialog title="Retry as a new run" close={close} wide>
      <ActionForm submit="Retry" action={retry} cancel={close}>
        <div className="retry">
          <div className="stack">
            <Labelled label="Version" help={error ?? "Nodes that finished, and have not changed, keep their results."}>
              {(control) => (
                <select {...control} value={source} onChange={({ target }) => setSource(target.value)}>
                  <option value="same">The same as this run</option>
                  {drafts && <option value="draft">The draft as it is now</option>}
                  {listed?.versions
                    .filter(({ version }) => version !== run.version)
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
              {(control) => (
                <textarea {...control} value={evidence} onChange={({ target }) => setEvidence(target.value)} />
              )}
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
            <RetrySecrets uses={uses} tokens={tokens} set={setTokens} />
          </div>
          <section className="stack" aria-label="What it would do" aria-busy={preview.stale} tabIndex={0}>
            <h3>What it would do</h3>
            {preview.error ? (
              <Notice tone="warn">{preview.error}</Notice>
            ) : (
              preview.value && <RetryPlan plan={preview.value} />
            )}
          </section>
        </div>
        {!run.scripted && <Notice tone="warn">The retry is real. It calls the model, and its writes are sent.</Notice>}
      </ActionForm>
    </Dialog>
  );
}
