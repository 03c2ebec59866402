import { FilePen, FlaskConical } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { runsAddress } from "../addresses";
import type { CaseList, TestReport } from "../api/contract";
import { Empty } from "../controls/Empty";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { counted } from "../controls/words";
import { useDraft } from "../editor/draft";
import { useMay } from "../team/role";
import { CaseRow } from "./CaseRow";
import { Failures } from "./Failures";
import { FixtureDialog, FixtureProblems } from "./FixtureDialog";
import { fails, testedOf, useTesting } from "./tested";

export function CasesPanel({ list }: { list: CaseList }) {
  const name = useDraft((draft) => draft.stored.name);
  const tested = useDraft(testedOf);
  const unsaved = useDraft((draft) => draft.fixture !== undefined);
  const { run, stop, running, error } = useTesting(list);
  const [crash, setCrash] = useState(false);
  const [line, setLine] = useState<number>();
  const builds = useMay("builder");
  const results = tested?.cases ?? [];
  const whole = results.find((result) => result.case === "");
  const failed = results.filter((result) => result !== whole && fails(result)).length;
  const passed = results.filter((result) => !fails(result)).length;

  return (
    <aside className="panel nokey" aria-label="Cases" aria-busy={running !== undefined}>
      {unsaved && line === undefined && (
        <div className="run-note">
          <Notice tone="warn">
            Your edit of the fixture is not saved yet.{" "}
            <button className="link" onClick={() => setLine(1)}>
              Open it
            </button>
          </Notice>
        </div>
      )}
      {list.revision === "" ? (
        <div className="section">
          <Empty title="No cases yet">
            <p>A case replays a run with no model, key or network. A draft is published once its cases pass.</p>
            {builds && (
              <p>
                Choose <b>Run</b>, or open one of the <Link to={runsAddress(name)}>runs so far</Link>, and then{" "}
                <b>Save as a case</b>. Or{" "}
                <button className="link" onClick={() => setLine(1)}>
                  write one
                </button>
                .
              </p>
            )}
          </Empty>
        </div>
      ) : (
        <section className="section stack">
          <header className="panel-title">
            <h2>{counted(list.cases.length, "case")}</h2>
            <span role="status" aria-label="Results" className="case-counts">
              {passed > 0 && <span className="badge good">{passed} passed</span>}
              {failed > 0 && <span className="badge bad">{failed} failed</span>}
            </span>
          </header>
          {!builds ? (
            <p className="help">A builder can run and edit them.</p>
          ) : (
            <div className="case-tools">
              <button className="small" onClick={running ? stop : () => run(undefined, crash)}>
                <FlaskConical /> {running ? "Stop" : "Run all"}
              </button>
              <label title="Runs each case that passes again, with a crash at every commit and write">
                <input type="checkbox" checked={crash} onChange={(event) => setCrash(event.target.checked)} /> With
                crashes
              </label>
              <button className="small" onClick={() => setLine(1)}>
                <FilePen /> Edit
              </button>
            </div>
          )}
          {error && <Notice tone="bad">{error}</Notice>}
          {whole ? (
            <Failures result={whole} open={setLine} />
          ) : (
            !tested && builds && <FixtureProblems list={list} open={setLine} />
          )}
        </section>
      )}
      <ul className="case-rows">
        {list.cases.map((heading) => (
          <CaseRow
            key={`${heading.line} ${heading.name}`}
            heading={heading}
            list={list}
            result={heading.name ? results.find((result) => result.case === heading.name) : undefined}
            running={running !== undefined && (running.only ?? heading.name) === heading.name}
            run={() => run(heading.name, crash)}
            open={setLine}
          />
        ))}
      </ul>
      {tested && tested.coverage.length > 0 && <Coverage points={tested.coverage} />}
      {line !== undefined && <FixtureDialog list={list} line={line} close={() => setLine(undefined)} />}
    </aside>
  );
}

function Coverage({ points }: { points: TestReport["coverage"] }) {
  const select = useDraft((draft) => draft.select);
  const missed = points.filter(({ cases }) => cases === 0);
  return (
    <Section title="Coverage">
      <p>
        The cases reach {points.length - missed.length} of {points.length} nodes and ports.
        {missed.length > 0 && " None covers these, which are dashed on the graph:"}
      </p>
      {missed.length > 0 && (
        <p className="case-missed">
          {missed.map(({ node, port }) => (
            <button key={`${node}.${port ?? ""}`} className="link code" onClick={() => select([node])}>
              {port ? `${node}.${port}` : node}
            </button>
          ))}
        </p>
      )}
    </Section>
  );
}
