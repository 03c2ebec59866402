import { Download, FlaskConical } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { casesAddress } from "../addresses";
import { api, body } from "../api/client";
import type { Run } from "../api/contract";
import { download } from "../controls/download";
import { Notice } from "../controls/Notice";
import { useAction } from "../controls/useAction";
import { useDraftStore } from "../editor/draft";
import { adoptCases } from "./tested";

/** Turns a run into a case of its graph, or into a file. */
export function KeepRun({ run }: { run: Run }) {
  const store = useDraftStore();
  const { busy, error, start } = useAction();
  const [kept, setKept] = useState<string>();
  const params = { path: { id: run.id } };

  async function keep() {
    const list = await body(api.POST("/runs/{id}/case", { params }));
    adoptCases(store, list);
    setKept(list.cases.at(-1)?.name);
  }
  async function saveFile() {
    const { fixture } = await body(api.GET("/runs/{id}/fixture", { params }));
    download(`${run.graph}.test.yaml`, fixture);
  }
  return (
    <>
      <button className="small" disabled={busy || kept !== undefined} onClick={() => start(keep)}>
        <FlaskConical /> Save as a case
      </button>
      <button
        className="icon"
        aria-label="Download"
        title="Download as a fixture"
        disabled={busy}
        onClick={() => start(saveFile)}
      >
        <Download />
      </button>
      {kept !== undefined && (
        <Notice tone="good">
          Saved as <Link to={casesAddress(run.graph)}>{kept}</Link>.
        </Notice>
      )}
      {error && <Notice tone="bad">{error}</Notice>}
    </>
  );
}
