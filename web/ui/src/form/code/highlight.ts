import type { EditorState, Extension, Range } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { quoted } from "./paths";
import { expressionsIn, isJson, type Syntax } from "./templates";

const token = new RegExp(
  [
    `(?<string>${quoted})`,
    String.raw`(?<propertyName>(?<=\.)[\p{L}_][\p{L}\p{M}\p{Nd}_]*)`,
    String.raw`(?<keyword>\b(?:and|contains|else|endsWith|if|in|let|matches|not|or|startsWith)\b)`,
    String.raw`(?<number>\b(?:\d[\d._]*|true|false|nil)\b)`,
    String.raw`(?<function>[\p{L}_]\w*(?=\())`,
    String.raw`(?<name>[\p{L}_][\p{L}\p{M}\p{Nd}_]*)`,
  ].join("|"),
  "gu",
);

const jsonToken = /(?<key>"(?:[^"\\\n]|\\.)*"(?=\s*:))|"(?:[^"\\\n]|\\.)*"|(?<number>-?\d[\d.eE+-]*|true|false|null)/g;

function tokensIn(pattern: RegExp, text: string, offset: number): Range<Decoration>[] {
  return [...text.matchAll(pattern)].flatMap(({ 0: found, index, groups = {} }) => {
    const kind = Object.keys(groups).find((name) => groups[name] === found);
    return kind ? [Decoration.mark({ class: `tok-${kind}` }).range(offset + index, offset + index + found.length)] : [];
  });
}

const chip = Decoration.mark({ class: "expression" });

/** Sets each {{ }} apart from the text around it, and colours what is in it. */
export function highlightTemplates(syntax: Syntax): Extension {
  const chips = ({ doc }: EditorState) =>
    expressionsIn(syntax, doc.toString()).map(({ from, to, closed }) => chip.range(from - 2, closed ? to + 2 : to));
  function tokens({ doc }: EditorState) {
    const text = doc.toString();
    const inner = expressionsIn(syntax, text).flatMap(({ from, to }) => tokensIn(token, text.slice(from, to), from));
    return syntax === "json" || isJson(syntax, text) ? [...tokensIn(jsonToken, text, 0), ...inner] : inner;
  }
  return [
    EditorView.decorations.compute(["doc"], (state) => Decoration.set(tokens(state), true)),
    syntax === "expression"
      ? []
      : EditorView.outerDecorations.compute(["doc"], (state) => Decoration.set(chips(state))),
  ];
}
