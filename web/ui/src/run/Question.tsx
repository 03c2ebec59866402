import { Check, CircleHelp, Hand } from "lucide-react";
import { useState } from "react";
import { api, Refusal } from "../api/client";
import type { Decision, Pending } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { FileLinks } from "../controls/FileLinks";
import { JsonInput, typedJson } from "../controls/JsonInput";
import { LabelledInput } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { useAction } from "../controls/useAction";
import { prettyJson } from "../json";
import { useMay } from "../team/role";
import { ApprovalForm } from "./ApprovalForm";
import { EarlierEffects } from "./Effects";
import { Preview } from "./Preview";

export type Decide = (decision: Omit<Decision, "id">) => Promise<unknown>;

interface Props {
  run: string;
  pending: Pending;
  /** Hears of an answer, and of why it did not count if it came too late. Without this, that shows as a failure. */
  answered?: (refusal: string | undefined) => unknown;
}

const tooLate = (error: unknown): error is Refusal =>
  error instanceof Refusal && (error.code === "already_decided" || error.code === "run_ended");

/** One thing that the run waits for a person to decide. It needs no run to be followed. */
export function Question({ run, pending, answered }: Props) {
  const mayDecide = useMay("approver");
  const { id, node, form, reason, preview, expires_at } = pending;
  const approval = pending.kind === "approval";
  const title = approval ? `${node} needs your approval` : `Did the write of ${node} arrive?`;
  const decide: Decide = (decision) =>
    api.POST("/runs/{id}/decisions", { params: { path: { id: run } }, body: { id, ...decision } }).then(
      () => answered?.(undefined),
      (error: unknown) => {
        if (!answered || !tooLate(error)) throw error;
        return answered(error.message);
      },
    );
  return (
    <section className="question warn stack" aria-label={title}>
      <h3>
        {approval ? <Hand /> : <CircleHelp />} {title}
      </h3>
      {form ? (
        <>
          <p className="message" tabIndex={0}>
            {reason}
          </p>
          {mayDecide && <ApprovalForm pending={pending} decide={decide} />}
        </>
      ) : (
        <>
          <p className="sentence">{reason}</p>
          <EarlierEffects effects={pending.earlier ?? []} />
          <Preview request={preview} />
          <FileLinks value={preview} />
          {mayDecide && (approval ? <Approval args={pending.args} decide={decide} /> : <Doubt decide={decide} />)}
        </>
      )}
      {!mayDecide && <p className="help">An approver can decide this. Your role can only look.</p>}
      {expires_at && (
        <p className="help">
          {form ? "Times out" : "Counts as rejected"} on <Time at={expires_at} />.
        </p>
      )}
    </section>
  );
}

function Approval({ args, decide }: { args: unknown; decide: Decide }) {
  const [mode, setMode] = useState<"edit" | "reject">();
  const [edited, setEdited] = useState(() => prettyJson(args));
  const [reason, setReason] = useState("");
  const { busy, error, start } = useAction();
  const back = () => setMode(undefined);
  if (mode === "edit") {
    const approve = async () => decide({ decision: "approve", args: typedJson(edited) });
    return (
      <ActionForm submit="Approve with these arguments" action={approve} cancel={back}>
        <JsonInput label="Arguments" help="The request is made again from these." text={edited} set={setEdited} />
      </ActionForm>
    );
  }
  if (mode === "reject") {
    const help = args == null ? "It is kept with the run." : "The model reads it, and may try something else.";
    return (
      <ActionForm submit="Reject" danger action={() => decide({ decision: "reject", reason })} cancel={back}>
        <LabelledInput label="Reason" help={help} autoFocus value={reason} set={setReason} />
      </ActionForm>
    );
  }
  return (
    <>
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="actions choice">
        <button className="primary" disabled={busy} onClick={() => start(() => decide({ decision: "approve" }))}>
          <Check /> Approve
        </button>
        {args != null && <button onClick={() => setMode("edit")}>Edit…</button>}
        <button onClick={() => setMode("reject")}>Reject…</button>
      </div>
    </>
  );
}

const doubts = [
  ["delivered", "It arrived", "The run goes on, with an empty receipt."],
  ["resend", "Send it again", "If the first one arrived, or still does, the receiver gets two."],
  ["fail", "Fail the node", "The effect stays on record as in doubt."],
] as const;

function Doubt({ decide }: { decide: Decide }) {
  const { busy, error, start } = useAction();
  return (
    <>
      {doubts.map(([decision, label, consequence]) => (
        <div key={decision} className="doubt">
          <button disabled={busy} onClick={() => start(() => decide({ decision }))}>
            {label}
          </button>
          <span className="help">{consequence}</span>
        </div>
      ))}
      {error && <Notice tone="bad">{error}</Notice>}
    </>
  );
}
