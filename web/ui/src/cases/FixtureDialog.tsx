import { useEffect, useRef, useState } from "react";
import { useRevalidator } from "react-router";
import { deleteFixture, listCases, saveFixture } from "../api/cases";
import { Refusal } from "../api/client";
import type { CaseList } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { Notice } from "../controls/Notice";
import { problemText } from "../controls/ProblemLines";
import { useDraft, useDraftStore } from "../editor/draft";
import { adoptCases } from "./tested";

/** Also in cases.css. */
const lineHeight = 18;

function firstCase(name: string): string {
  return `graph: ${name}.yaml\n\ncases:\n  - name: it ends well\n    input: {}\n    expect:\n      status: succeeded\n`;
}

function showLine(area: HTMLTextAreaElement | null, line: number) {
  if (!area) return;
  const at = area.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  area.focus();
  area.setSelectionRange(at, at);
  area.parentElement?.scrollTo(0, (line - 4) * lineHeight);
}

/** The fixture as text. What is typed lives in the draft's store, so only Cancel drops it. */
export function FixtureDialog({ list, line, close }: { list: CaseList; line: number; close: () => void }) {
  const store = useDraftStore();
  const name = useDraft((draft) => draft.stored.name);
  const typed = useDraft((draft) => draft.fixture);
  const { text, revision } = typed ?? { text: list.text || firstCase(name), revision: list.revision };
  const [theirs, setTheirs] = useState<string>();
  const { revalidate } = useRevalidator();
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => showLine(area.current, line), [line]);

  async function send(): Promise<CaseList> {
    // A browser gives every line end as LF.
    if (text.trim())
      return saveFixture(name, list.text.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text, revision);
    if (revision) await deleteFixture(name, revision);
    return listCases(name);
  }
  async function save() {
    try {
      const saved = await send();
      adoptCases(store, saved);
      await revalidate();
      setTheirs(undefined);
      // What was typed during the save stays, to be saved over it.
      const since = store.getState().fixture?.text ?? text;
      store.setState({ fixture: since === text ? undefined : { text: since, revision: saved.revision } });
      if (since === text && saved.problems.length === 0) close();
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 412) throw error;
      const latest = await listCases(name);
      setTheirs(latest.text);
      store.setState({ fixture: { text, revision: latest.revision } });
    }
  }
  function cancel() {
    store.setState({ fixture: undefined });
    close();
  }

  const faulty = new Set(list.problems.map((problem) => problem.line));
  return (
    <Dialog title={`The fixture of ${name}`} close={close} wide>
      <ActionForm submit={theirs === undefined ? "Save" : "Save over it"} action={save} cancel={cancel}>
        <div className="fixture-text code">
          <div aria-hidden>
            {text.split("\n").map((_, i) => (
              <div key={i} className={faulty.has(i + 1) ? "bad" : undefined}>
                {i + 1}
              </div>
            ))}
          </div>
          <textarea
            ref={area}
            aria-label="Fixture"
            wrap="off"
            spellCheck={false}
            value={text}
            onChange={(event) => store.setState({ fixture: { text: event.target.value, revision } })}
          />
        </div>
        <FixtureProblems list={list} open={(at) => showLine(area.current, at)} />
        {theirs !== undefined && (
          <Notice tone="warn">
            Not saved: the fixture was changed elsewhere. Take what you need from it first.
            <pre tabIndex={0}>{theirs || "It was deleted."}</pre>
          </Notice>
        )}
      </ActionForm>
    </Dialog>
  );
}

/** Those of the fixture as it was last saved. */
export function FixtureProblems({ list, open }: { list: CaseList; open: (line: number) => void }) {
  return list.problems.map((problem, i) => (
    <Notice key={i} tone="bad">
      <button type="button" className="link" onClick={() => open(problem.line ?? 1)}>
        Line {problem.line ?? 1}
      </button>
      : {problemText(problem)}
    </Notice>
  ));
}
