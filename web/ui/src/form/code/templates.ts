// Where the expressions are in a setting's text.
import { toJson } from "../../json";
import { opensAsJson } from "../codecs";
import { quoted } from "./paths";

/** How a field's text is read. A value is JSON or else a template, and json takes no templates. */
export type Syntax = "text" | "url" | "sql" | "entry" | "value" | "expression" | "code" | "json";

/** An expression, without its braces. */
export interface Span {
  from: number;
  to: number;
  closed: boolean;
}

function inTemplate(text: string, offset: number): Span[] {
  const spans: Span[] = [];
  const token = new RegExp(`${quoted}|[{}]`, "gs");
  for (let open = text.indexOf("{{"); open >= 0;) {
    let [depth, end] = [0, -1];
    token.lastIndex = open + 2;
    for (let found; end < 0 && (found = token.exec(text));) {
      if (depth === 0 && text.startsWith("}}", found.index)) end = found.index;
      else if (found[0] === "{") depth++;
      else if (found[0] === "}") depth = Math.max(depth - 1, 0);
    }
    spans.push({ from: offset + open + 2, to: offset + (end < 0 ? text.length : end), closed: end >= 0 });
    open = end < 0 ? -1 : text.indexOf("{{", end + 2);
  }
  return spans;
}

function stringsIn(json: string) {
  return [...json.matchAll(/"((?:[^"\\\n]|\\.)*)"?/g)].map(({ index, 1: text = "" }) => ({ from: index + 1, text }));
}

export function isJson(syntax: Syntax, text: string): boolean {
  return syntax === "value" && opensAsJson(text);
}

/** Blanks the backslash of each quote in a JSON string, so that positions stay as they were. */
function unescaped(text: string): string {
  return text.replace(/\\./g, (escape) => (escape === '\\"' ? ' "' : escape));
}

export function expressionsIn(syntax: Syntax, text: string): Span[] {
  if (syntax === "json" || syntax === "code") return [];
  if (syntax === "expression") return [{ from: 0, to: text.length, closed: true }];
  if (!isJson(syntax, text)) return inTemplate(text, 0);
  return stringsIn(text).flatMap((string) => inTemplate(unescaped(string.text), string.from));
}

export function expressionAt(syntax: Syntax, text: string, position: number): Span | undefined {
  if (syntax === "code") return { from: text.lastIndexOf("\n", position - 1) + 1, to: text.length, closed: true };
  return expressionsIn(syntax, text).find(({ from, to }) => from <= position && position <= to);
}

/** What to put at a position of the text, so that the setting reads an expression there. */
export function insertion(syntax: Syntax, text: string, position: number, expression: string): string {
  const inserted = expressionAt(syntax, text, position) ? expression : `{{ ${expression} }}`;
  if (!isJson(syntax, text)) return inserted;
  const inString = stringsIn(text).some(({ from, text }) => from <= position && position <= from + text.length);
  return inString ? toJson(inserted).slice(1, -1) : toJson(inserted);
}
