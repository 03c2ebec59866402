import { useState } from "react";
import { useRevalidator } from "react-router";
import { api, body } from "../api/client";
import type { GraphSummary } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { Labelled, LabelledInput } from "../controls/Labelled";
import { covers, useMe, type Role } from "./role";
import { Options, RolePicker } from "./RolePicker";
import { ShownOnce } from "./ShownOnce";

const reaches = [
  { value: "some", name: "Some graphs", help: "Runs them, and reads their runs. For an app." },
  { value: "all", name: "Everything, in a role", help: "For your own scripts, and for tenon push." },
];

/** It starts at the least that is of use: the published graphs to choose from, or else a builder's role. */
export function NewKeyDialog({ graphs, close }: { graphs: GraphSummary[]; close: () => void }) {
  const mine = useMe(({ role }) => role);
  const published = graphs.filter(({ version }) => version > 0).map(({ name }) => name);
  const canLimit = covers(mine, "builder") && published.length > 0;
  const [name, setName] = useState("");
  const [reach, setReach] = useState(canLimit ? "some" : "all");
  const [role, setRole] = useState<Role>(mine === "admin" ? "builder" : mine);
  const [chosen, setChosen] = useState(published.length === 1 ? published : []);
  const [decides, setDecides] = useState(false);
  const [key, setKey] = useState<string>();
  const { revalidate } = useRevalidator();
  async function create() {
    if (reach === "some" && chosen.length === 0) throw new Error("Choose at least one graph.");
    const request = reach === "some" ? { name, graphs: chosen, decides } : { name, role };
    setKey((await body(api.POST("/keys", { body: request }))).key);
    await revalidate();
  }
  return (
    <Dialog title={key ? "Your new key" : "New API key"} close={close} wide={Boolean(key)}>
      {key ? (
        <ShownOnce label="API key" text={key} close={close} />
      ) : (
        <ActionForm submit="Create key" action={create} cancel={close}>
          <LabelledInput label="Name" help="What it is for." required maxLength={100} value={name} set={setName} />
          {canLimit && <Options legend="Access" options={reaches} chosen={reach} set={setReach} />}
          {reach === "all" ? (
            <RolePicker role={role} set={setRole} atMost={mine} />
          ) : (
            <>
              <GraphChoice names={published} chosen={chosen} set={setChosen} />
              <Labelled inline label="May decide approvals" help="Leave it off if a person should have the last word.">
                {(control) => (
                  <input {...control} type="checkbox" checked={decides} onChange={() => setDecides(!decides)} />
                )}
              </Labelled>
            </>
          )}
        </ActionForm>
      )}
    </Dialog>
  );
}

function GraphChoice({ names, chosen, set }: { names: string[]; chosen: string[]; set: (names: string[]) => void }) {
  const toggle = (name: string) => set(chosen.includes(name) ? chosen.filter((n) => n !== name) : [...chosen, name]);
  return (
    <fieldset className="team-options">
      <legend>Graphs</legend>
      <div className="team-graphs">
        {names.map((name) => (
          <label key={name}>
            <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} /> {name}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
