import { useState } from "react";
import { Notice } from "../controls/Notice";
import { useCapped } from "../controls/useCapped";
import { useFollowing } from "./following";
import { Question } from "./Question";

/** The open questions of the run that is followed. That an answer came too late is still said once its question has gone. */
export function Questions() {
  const { id, pending } = useFollowing(({ run }) => run);
  const [questions, more] = useCapped(pending, 3);
  const [late, setLate] = useState<string>();
  return (
    <>
      {late && (
        <div className="run-note" role="status">
          <Notice tone="info">Your answer changed nothing: {late}. The journal says what happened.</Notice>
        </div>
      )}
      {questions.map((question) => (
        <Question key={question.id} run={id} pending={question} answered={setLate} />
      ))}
      {more}
    </>
  );
}
