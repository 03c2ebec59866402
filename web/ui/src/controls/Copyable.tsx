import { Check, Copy } from "lucide-react";
import { useRef, useState } from "react";

export function Copyable({ label, text }: { label: string; text: string }) {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // A page served over plain HTTP has no clipboard: leave the text selected for the user's own keys.
      if (block.current) getSelection()?.selectAllChildren(block.current);
    }
  }
  return (
    <div className="copyable">
      <pre ref={block} role="group" aria-label={label}>
        {text}
      </pre>
      <button type="button" onClick={() => void copy()}>
        {copied ? <Check /> : <Copy />}
        {copied ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
