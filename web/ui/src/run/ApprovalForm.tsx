import { Check } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { flushSync } from "react-dom";
import type { Pending } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { Labelled, LabelledInput } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { useAction } from "../controls/useAction";
import { fieldsOf, readAnswer, type Asked } from "./answers";
import type { Decide } from "./Question";

/** An approval node's fields. What was typed outlasts a look at Reject. */
export function ApprovalForm({ pending, decide }: { pending: Pending; decide: Decide }) {
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const [tried, setTried] = useState(false);
  const [rejecting, setRejecting] = useState(false);
  const [reason, setReason] = useState("");
  const { busy, error, start } = useAction();
  const answers = fieldsOf(pending).map((field) => {
    const text = typed.get(field.name) ?? field.start;
    return { field, text, ...readAnswer(field, text) };
  });

  function approve(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    flushSync(() => setTried(true));
    event.currentTarget.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
    if (busy || answers.some((answer) => answer.error)) return;
    const args = Object.fromEntries(answers.map(({ field, value }) => [field.name, value]));
    start(() => decide({ decision: "approve", args: answers.length > 0 ? args : undefined }));
  }

  if (rejecting) {
    const reject = () => decide({ decision: "reject", reason });
    return (
      <ActionForm submit="Reject" danger action={reject} cancel={() => setRejecting(false)}>
        <LabelledInput label="Reason" help="Later nodes can read it." autoFocus value={reason} set={setReason} />
      </ActionForm>
    );
  }
  return (
    <form
      className="stack"
      onSubmit={approve}
      onKeyDown={(event) => {
        // An approval cannot be taken back, so Enter in a field does not give it.
        if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
      }}
    >
      {answers.map(({ field, text, error }) => (
        <Answer
          key={field.name}
          field={field}
          text={text}
          error={tried ? error : undefined}
          set={(next) => setTyped(new Map(typed).set(field.name, next))}
        />
      ))}
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="actions choice">
        <button className="primary" aria-disabled={busy}>
          <Check /> Approve
        </button>
        <button type="button" onClick={() => setRejecting(true)}>
          Reject…
        </button>
      </div>
    </form>
  );
}

interface Props {
  field: Asked;
  text: string;
  error: string | undefined;
  set: (text: string) => void;
}

function Answer({ field: { title, type, options, required }, text, error, set }: Props) {
  const problems = error ? [{ code: "invalid_answer", message: error }] : [];
  const bound = { value: text, onChange: ({ target }: { target: { value: string } }) => set(target.value) };
  const tick = type === "boolean";
  return (
    <Labelled label={title} required={required && !tick} problems={problems} inline={tick}>
      {(control) =>
        tick ? (
          <input
            {...control}
            type="checkbox"
            checked={text === "true"}
            onChange={({ target }) => set(String(target.checked))}
          />
        ) : options ? (
          <select {...control} {...bound}>
            <option value="">{required ? "Choose…" : "None"}</option>
            {options.map((option) => (
              <option key={option} value={option}>
                {option}
              </option>
            ))}
          </select>
        ) : type === "string" ? (
          <textarea {...control} {...bound} />
        ) : (
          <input {...control} {...bound} inputMode={type === "integer" ? "numeric" : "decimal"} autoComplete="off" />
        )
      }
    </Labelled>
  );
}
