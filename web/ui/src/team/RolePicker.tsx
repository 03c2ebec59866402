import { useId } from "react";
import { capitalised } from "../controls/words";
import { covers, roles, type Role } from "./role";

const abilities: Record<Role, string> = {
  viewer: "Reads graphs and runs.",
  approver: "Also answers the questions that runs wait for.",
  builder: "Also edits, runs and publishes graphs.",
  admin: "Also manages connections, people and everyone's keys.",
};

export function RoleBadge({ role }: { role: Role }) {
  return <span className={role === "admin" ? "badge tool" : "badge plain"}>{role}</span>;
}

export function RolePicker({ role, set, atMost = "admin" }: { role: Role; set: (role: Role) => void; atMost?: Role }) {
  const options = roles
    .filter((each) => covers(atMost, each))
    .map((value) => ({ value, name: capitalised(value), help: abilities[value] }));
  return <Options legend="Role" options={options} chosen={role} set={set} />;
}

interface Props<T> {
  legend: string;
  options: { value: T; name: string; help: string }[];
  chosen: T;
  set: (value: T) => void;
}

/** Radio buttons that each need a sentence. */
export function Options<T extends string>({ legend, options, chosen, set }: Props<T>) {
  const group = useId();
  return (
    <fieldset className="team-options">
      <legend>{legend}</legend>
      {options.map(({ value, name, help }) => (
        <label key={value}>
          <input type="radio" name={group} checked={value === chosen} onChange={() => set(value)} />
          <b>{name}</b> <span className="help">{help}</span>
        </label>
      ))}
    </fieldset>
  );
}
