import { create } from "zustand";
import { api, body } from "../api/client";
import type { QuestionHeading } from "../api/contract";
import { messageOf } from "../controls/useAction";

interface Inbox {
  /** Undefined until they are first read. */
  questions?: readonly QuestionHeading[];
  /** There are older ones than these. */
  more: boolean;
  pages: number;
  /** Why the last read failed. */
  error?: string;
}

/** The open questions of all runs, which the navigation counts and the inbox lists. */
export const useInbox = create<Inbox>(() => ({ more: false, pages: 1 }));

let reads = 0;

export async function readInbox(pages = useInbox.getState().pages) {
  const mine = ++reads;
  const questions: QuestionHeading[] = [];
  let cursor: string | undefined;
  useInbox.setState({ pages });
  try {
    for (let n = 0; n === 0 || (cursor && n < pages); n++) {
      const page = await body(api.GET("/questions", { params: { query: { cursor, limit: 100 } } }));
      questions.push(...page.questions);
      cursor = page.next_cursor;
    }
    if (mine === reads) useInbox.setState({ questions, more: Boolean(cursor), error: undefined });
  } catch (error) {
    if (mine === reads) useInbox.setState({ error: messageOf(error) });
  }
}
