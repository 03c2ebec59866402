import { useState } from "react";
import { Link } from "react-router";
import { casesAddress } from "../addresses";
import { Refusal } from "../api/client";
import type { TestReport } from "../api/contract";
import { Failures } from "../cases/Failures";
import { fails } from "../cases/tested";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { LabelledInput } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { Ways } from "../ways/Ways";
import { isDirty, useDraft, useDraftStore } from "./draft";
import { publish } from "./publish";
import { Versions } from "./Versions";

export function PublishDialog({ close }: { close: () => void }) {
  const store = useDraftStore();
  const { name, version, published } = useDraft((draft) => draft.stored);
  const dirty = useDraft(isDirty);
  const [stopped, setStopped] = useState<TestReport>();
  const [override, setOverride] = useState("");

  async function submit() {
    if (!(await store.getState().save())) {
      close();
      return;
    }
    const document = store.getState().saved;
    try {
      await publish(store, override);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "cases_failed") throw error;
      const report = error.details as TestReport;
      setStopped(report);
      store.setState({ tested: { ...report, document } });
    }
  }

  return published && !dirty ? (
    <Dialog key="done" title={`Version ${version} is published`} close={close} wide>
      <div className="stack">
        <Ways close={close} />
        <Versions name={name} />
      </div>
    </Dialog>
  ) : (
    <Dialog title={`Publish ${name}`} close={close} wide={stopped !== undefined}>
      <ActionForm submit={stopped ? "Publish anyway" : "Publish"} danger={!!stopped} action={submit} cancel={close}>
        {stopped ? (
          <>
            <Notice tone="bad">
              Not published: the draft fails its cases.{" "}
              <Link to={casesAddress(name)} onClick={close}>
                See them on the graph
              </Link>
            </Notice>
            <div className="stopped-cases stack">
              {stopped.cases.filter(fails).map((result, i) => (
                <section key={i} className="entry">
                  <h3>{result.case || "The fixture"}</h3>
                  <Failures result={result} />
                </section>
              ))}
            </div>
            <LabelledInput
              label="Reason to publish anyway"
              help="It is kept with the version, with your name and the cases that failed."
              required
              pattern=".*\S.*"
              maxLength={2000}
              value={override}
              set={setOverride}
            />
          </>
        ) : (
          <>
            <p>
              If its cases pass, the draft becomes a version that never changes. Every way in runs the latest version.
            </p>
            {version > 0 && <Versions name={name} />}
          </>
        )}
      </ActionForm>
    </Dialog>
  );
}
