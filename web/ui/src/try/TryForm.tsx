import { useEffect, useRef } from "react";
import { isComposing } from "../controls/composition";
import { Details } from "../controls/Details";
import { Labelled, LabelledInput } from "../controls/Labelled";
import { Value } from "../controls/Value";
import { sampleOf } from "../document/sample";
import { fileFields } from "../document/sampleFiles";
import { useDraft, useDraftStore } from "../editor/draft";
import { own, withKey } from "../json";
import { InputField, InputFields, ParsedText } from "./InputField";
import { InputFiles } from "./InputFiles";
import { controlFor, suggested, unparsedIn, Unparsed } from "./inputs";
import { connectionsIn, inputOf, schemaOf, startTest } from "./start";
import { type Trial } from "./trial";
import { useTrial, useTrialStore } from "./useTrial";

export const tryFormId = "try-form";

/** The input of a test run, as fields made from the graph's schema, or as JSON. */
export function TryForm() {
  const [store, trial] = [useDraftStore(), useTrialStore()];
  const schema = useDraft(schemaOf);
  const input = inputOf({ input: useTrial(({ input }) => input) }, schema);
  const asked = useTrial(({ asked }) => asked);
  const control = controlFor(schema, input);
  const asJson = useTrial(({ asJson }) => asJson) === true || control === "json";
  const form = useRef<HTMLFormElement>(null);

  useEffect(() => {
    if (!asked || !trial.getState().asked) return;
    trial.setState({ asked: undefined });
    if (asked === "run") form.current?.requestSubmit();
    else form.current?.querySelector<HTMLElement>("textarea, select, input:not([hidden])")?.focus();
  }, [asked, trial]);

  function editFiles(change: (input: unknown) => unknown) {
    const now = inputOf(trial.getState(), schema);
    if (now instanceof Unparsed) throw new Error(now.error);
    trial.setState({ input: change(now) });
  }
  function track(uploading: Promise<unknown>) {
    const { uploads } = trial.getState();
    const forget = () => uploads.delete(uploading);
    uploads.add(uploading);
    uploading.then(forget, forget);
  }
  function switchView() {
    // JSON has no labels, so one that is not begun starts with every key.
    const untouched = trial.getState().input === undefined;
    trial.setState(asJson ? { asJson: false } : { asJson: true, input: untouched ? sampleOf(schema) : input });
  }
  const fields = { schema, required: true, value: input, set: (input: unknown) => trial.setState({ input }) };
  const files = fileFields(schema);

  return (
    <form
      ref={form}
      id={tryFormId}
      className="try-form stack"
      aria-label="Test input"
      onKeyDown={(event) => event.key === "Enter" && isComposing(event) && event.preventDefault()}
      onSubmit={(event) => {
        event.preventDefault();
        void startTest(store);
      }}
    >
      {controlFor(schema, suggested(schema)) !== "json" && (
        <button
          type="button"
          className="link view"
          disabled={asJson ? control === "json" : !!unparsedIn(input)}
          onClick={switchView}
        >
          {asJson ? "Edit as a form" : "Edit as JSON"}
        </button>
      )}
      {asJson ? (
        <Labelled label="Input" help={schema === undefined && "Give the input node a schema, and this becomes a form."}>
          {(tied) => (
            <ParsedText
              tied={tied}
              required
              value={input}
              set={(input) =>
                trial.setState({ asJson: true, input: input === undefined ? new Unparsed("", "It is empty.") : input })
              }
            />
          )}
        </Labelled>
      ) : control === "group" ? (
        <InputFields {...fields} />
      ) : (
        <InputField label="Input" {...fields} />
      )}
      {(asJson || files.length > 0) && <InputFiles fields={files} input={input} edit={editFiles} track={track} />}
      <Caller />
    </form>
  );
}

/** Whose run it is, and the tokens that it brings. A chat has its own conversation. */
export function Caller({ chat }: { chat?: boolean }) {
  const trial = useTrialStore();
  const user = useTrial(({ user }) => user);
  const conversation = useTrial(({ conversation }) => conversation);
  const secrets = useTrial(({ secrets }) => secrets);
  const trigger = useTrial(({ trigger }) => trigger);
  const named = connectionsIn(useDraft(({ document }) => document.nodes));
  const used = useDraft(({ connections }) => connections).filter(
    ({ name }) => named.includes(name) || own(secrets, name) !== undefined,
  );
  const inUse = Boolean(user ?? conversation ?? trigger) || used.some(({ per_run }) => per_run);
  // It opens by itself, and only a person closes it.
  const fold = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (inUse && fold.current) fold.current.open = true;
  }, [inUse]);
  return (
    <Details ref={fold} title={chat ? "User and secrets" : "User, conversation and secrets"}>
      <LabelledInput
        label="User"
        help="Whose memory the run uses."
        placeholder="Optional"
        value={user ?? ""}
        set={(typed) => trial.setState({ user: typed || undefined })}
      />
      {!chat && (
        <LabelledInput
          label="Conversation"
          help="Runs that share it are its turns."
          placeholder="Optional"
          value={conversation ?? ""}
          set={(typed) => trial.setState({ conversation: typed || undefined })}
        />
      )}
      {used.map(({ name, per_run }) => (
        <LabelledInput
          key={name}
          label={`Secret for ${name}`}
          help={per_run ? "Each run brings its own token. It is erased when the run ends." : undefined}
          placeholder={per_run ? undefined : "The connection’s own"}
          type="password"
          autoComplete="new-password"
          value={own(secrets, name) ?? ""}
          set={(token) => trial.setState({ secrets: withKey(secrets, name, token || undefined) as Trial["secrets"] })}
        />
      ))}
      {!chat && trigger !== undefined && (
        <div className="entry" role="group" aria-label="Trigger">
          <p className="spread">
            <b>Trigger</b>
            <button type="button" className="link" onClick={() => trial.setState({ trigger: undefined })}>
              Leave it out
            </button>
          </p>
          <Value value={trigger} />
        </div>
      )}
    </Details>
  );
}
