import { Braces } from "lucide-react";
import { useState } from "react";
import type { Channel } from "../api/contract";
import { Notice } from "../controls/Notice";
import { problemText } from "../controls/ProblemLines";
import { Section } from "../controls/Section";
import { nodesOf } from "../document/document";
import { TextField } from "../form/TextField";
import { withKey } from "../json";
import { useMay } from "../team/role";
import { useDraft } from "./draft";
import { Fixes } from "./Fixes";
import { SourceDialog } from "./SourceDialog";

/** The graph as a whole, shown while nothing is selected. */
export function GraphPanel() {
  const description = useDraft((draft) => draft.document.description);
  const { problems, channels } = useDraft((draft) => draft.report);
  const edit = useDraft((draft) => draft.edit);
  const select = useDraft((draft) => draft.select);
  const empty = useDraft(
    ({ document, report }) => Object.keys(nodesOf(document)).length === 0 && report.problems.length === 1,
  );
  const editable = useMay("builder");
  const [source, setSource] = useState(false);
  return (
    <>
      <Section title="Graph">
        <fieldset className="bare" disabled={!editable}>
          <TextField
            label="Description"
            path="description"
            form={{ type: "string" }}
            value={description}
            set={(text) => edit((document) => withKey(document, "description", text))}
            problems={[]}
          />
        </fieldset>
      </Section>
      {!empty && (
        <Section title="Problems">
          {problems.length === 0 && <Notice tone="good">No problems. The graph can run.</Notice>}
          {problems.map(({ node, ...problem }, i) => (
            <Notice key={i} tone={problem.warning ? "warn" : "bad"}>
              {node && (
                <button className="link code" onClick={() => select([node])}>
                  {node}
                </button>
              )}{" "}
              {problemText(problem)}
              <Fixes fixes={problem.fixes} />
            </Notice>
          ))}
        </Section>
      )}
      <Section title="Who delivers">
        {channels.length === 0 && (
          <p className="help">
            This graph writes nothing to the outside. Each write that you add shows here, with its owner.
          </p>
        )}
        {channels.map((channel, i) => (
          <div key={i} className="entry">
            <code className="faint">{channel.name}</code>
            <p>
              <Ownership {...channel} />
            </p>
          </div>
        ))}
      </Section>
      {editable && (
        <Section title="How to edit">
          <ul className="legend">
            <li className="flow">Flow: drag from a node’s right dot to the left dot of the next.</li>
            <li className="tool">Tool: drag from a tool’s top diamond to the one beneath its agent.</li>
            <li className="error">Error: where a failure goes. Unwired, it fails the run.</li>
          </ul>
          <p className="help">
            Drag from any port into empty space to add a node there. Press <kbd>?</kbd> for the keys.
          </p>
          <button className="small" onClick={() => setSource(true)}>
            <Braces /> Edit as JSON
          </button>
          {source && <SourceDialog close={() => setSource(false)} />}
        </Section>
      )}
    </>
  );
}

function Ownership({ owner, agent, fallback }: Channel) {
  return (
    <>
      <b>{owner}</b> delivers
      {fallback ? (
        <>
          ; <b>{fallback}</b> only if {agent} answers in text
        </>
      ) : (
        agent && ` when ${agent} calls it`
      )}
    </>
  );
}
