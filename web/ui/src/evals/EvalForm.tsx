import { useState } from "react";
import { useNavigate } from "react-router";
import { api, body } from "../api/client";
import { listVersions } from "../api/graphs";
import { ActionForm } from "../controls/ActionForm";
import { Choice, type Option } from "../controls/Choice";
import { Details } from "../controls/Details";
import { Labelled, LabelledInput } from "../controls/Labelled";
import { useLoaded } from "../controls/useLoaded";
import { isDirty, useDraftStore } from "../editor/draft";
import { evalsAddress } from "./evals";

const maxSize = 16 * 1024 * 1024;

/** The file's own bytes, since the server tells its encoding from them. */
function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^.*,|^data:$/s, ""));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it has changed, choose it again.`));
    reader.readAsDataURL(file);
  });
}

function versionOf(choice: string) {
  return choice === "draft" ? { draft: true } : { version: Number(choice) };
}

const blank = {
  ...{ version: "draft", against: "", checks: "", script: "", approvals: "approve" },
  ...{ repeat: "1", concurrency: "4", limit: "", expected: "", user: "", conversation: "" },
};

export function EvalForm({ name, cancel }: { name: string; cancel: () => void }) {
  const navigate = useNavigate();
  const draft = useDraftStore();
  const { value } = useLoaded(() => listVersions(name));
  const [file, setFile] = useState<File>();
  const [form, setForm] = useState(blank);
  const bind = (key: keyof typeof blank) => ({
    value: form[key],
    set: (text: string) => setForm((before) => ({ ...before, [key]: text })),
  });

  async function start() {
    if (!file) throw new Error("Choose a data set.");
    if (file.size > maxSize) throw new Error(`${file.name} is larger than 16 MiB.`);
    const unsaved = [form.version, form.against].includes("draft") && isDirty(draft.getState());
    if (unsaved && !(await draft.getState().save())) return;
    const request = {
      data: await base64Of(file),
      file: file.name,
      ...versionOf(form.version),
      against: form.against ? versionOf(form.against) : undefined,
      expect: form.checks.split("\n").filter((line) => line.trim()),
      script: form.script,
      approvals: form.approvals === "reject" ? ("reject" as const) : ("approve" as const),
      repeat: Number(form.repeat) || undefined,
      concurrency: Number(form.concurrency) || undefined,
      limit: Number(form.limit) || undefined,
      expected_column: form.expected,
      user_column: form.user,
      conversation_column: form.conversation,
    };
    const { id } = await body(api.POST("/graphs/{name}/evals", { params: { path: { name } }, body: request }));
    await navigate(evalsAddress(name, id));
  }

  const versions: Option[] = (value?.versions ?? []).map(({ version }) => [String(version), `Version ${version}`]);
  const decisions: Option[] = [
    ["approve", "Approve"],
    ["reject", "Reject"],
  ];
  return (
    <ActionForm submit="Start" action={start} cancel={cancel}>
      <Labelled label="Data set" help="CSV or JSON Lines. Each row is one input, and its model calls are billed.">
        {(control) => <input {...control} type="file" onChange={(event) => setFile(event.target.files?.[0])} />}
      </Labelled>
      <div className="eval-fields">
        <Choice label="Version" options={[["draft", "Draft"], ...versions]} {...bind("version")} />
        <Choice label="Against" options={[["", "Nothing"], ["draft", "Draft"], ...versions]} {...bind("against")} />
        <LabelledInput label="Runs of each row" type="number" min={1} max={20} {...bind("repeat")} />
      </div>
      <Lines
        label="Checks"
        placeholder="output.team == row.expected"
        help="One condition a line, on row, input, output, nodes, effects and run. With none, the column expected is compared with the output."
        {...bind("checks")}
      />
      <Details title="More settings">
        <div className="eval-fields">
          <LabelledInput label="First rows only" type="number" min={1} placeholder="All" {...bind("limit")} />
          <LabelledInput label="Runs at once" type="number" min={1} max={64} {...bind("concurrency")} />
          <Choice label="Approvals" options={decisions} {...bind("approvals")} />
          <LabelledInput label="Expected column" placeholder="expected" {...bind("expected")} />
          <LabelledInput label="User column" placeholder="user" {...bind("user")} />
          <LabelledInput label="Conversation column" placeholder="conversation" {...bind("conversation")} />
        </div>
        <Lines
          label="Script"
          placeholder="replies: {refund: {status: 201, body: {id: 7}}}"
          help="YAML with replies and decisions, by node. A write with no reply here succeeds."
          {...bind("script")}
        />
      </Details>
    </ActionForm>
  );
}

interface Bound {
  label: string;
  value: string;
  set: (text: string) => void;
}

function Lines({ label, help, set, ...area }: Bound & { help: string; placeholder: string }) {
  return (
    <Labelled label={label} help={help}>
      {(control) => (
        <textarea
          {...control}
          {...area}
          className="code"
          spellCheck={false}
          onChange={(event) => set(event.target.value)}
        />
      )}
    </Labelled>
  );
}
