import { Plus } from "lucide-react";
import { useState } from "react";
import { useLoaderData } from "react-router";
import { api, body } from "../api/client";
import { DeleteButton } from "../controls/DeleteButton";
import { Empty } from "../controls/Empty";
import { Time } from "../controls/Time";
import { NewKeyDialog } from "./NewKeyDialog";
import { useMay } from "./role";
import { RoleBadge } from "./RolePicker";

export async function loader() {
  const [{ keys }, { graphs }] = await Promise.all([body(api.GET("/keys")), body(api.GET("/graphs"))]);
  return { keys, graphs };
}

export function Component() {
  const { keys, graphs } = useLoaderData<typeof loader>();
  const [creating, setCreating] = useState(false);
  const admin = useMay("admin");
  return (
    <main className="page team">
      <title>API keys · Tenon</title>
      <header className="page-title">
        <div>
          <h1>API keys</h1>
          <p>A key lets a script in. It never does more than its maker may, and ends when they leave.</p>
        </div>
        <button className="primary" onClick={() => setCreating(true)}>
          <Plus /> New key
        </button>
      </header>
      {keys.length === 0 ? (
        <Empty title="No keys yet">
          <p>Choose New key to call Tenon from curl or from your own code.</p>
        </Empty>
      ) : (
        <ul className="rows">
          {keys.map(({ id, name, prefix, role, graphs: only, decides, owner, created_by, created_at }) => (
            <li key={id}>
              <div>
                <b>{name}</b> <code className="faint">{prefix}…</code>
                {only && (
                  <p>
                    {role === "builder" ? "Runs" : "Reads the runs of"} {only.join(", ")}
                    {decides && role !== "viewer" && ", and decides their approvals"}
                  </p>
                )}
                <p className="help">
                  Made {admin && `by ${owner ?? created_by}, `}
                  <Time at={created_at} />
                </p>
              </div>
              {only ? <span className="badge good">limited</span> : <RoleBadge role={role} />}
              <DeleteButton
                verb="Revoke"
                name={name}
                consequence="Whatever uses this key is refused from now on."
                action={() => api.DELETE("/keys/{id}", { params: { path: { id } } })}
              />
            </li>
          ))}
        </ul>
      )}
      {creating && <NewKeyDialog graphs={graphs} close={() => setCreating(false)} />}
    </main>
  );
}
