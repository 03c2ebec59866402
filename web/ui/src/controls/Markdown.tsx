import { lazy, Suspense, type ComponentType } from "react";

function Plain({ text }: { text: string }) {
  return <p className="markdown-plain">{text}</p>;
}

// If the renderer cannot be fetched, as when the page is offline, the text is still shown.
const Rendered = lazy<ComponentType<{ text: string }>>(() =>
  import("./RenderedMarkdown").then(
    (module) => ({ default: module.RenderedMarkdown }),
    () => ({ default: Plain }),
  ),
);

/** Parsing a longer text could hold up the page. */
const longest = 50_000;

/** Text that a model wrote. HTML in it stays text, and an image becomes a link, so showing it fetches nothing. */
export function Markdown({ text }: { text: string }) {
  const plain = <Plain text={text} />;
  return (
    <div className="markdown">
      {text.length > longest ? (
        plain
      ) : (
        <Suspense fallback={plain}>
          <Rendered text={text} />
        </Suspense>
      )}
    </div>
  );
}
