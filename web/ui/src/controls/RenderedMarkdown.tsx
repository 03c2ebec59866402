import { ImageOff } from "lucide-react";
import { Component, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

/** Only a whole web or mail address is a link. A relative one would point into Tenon itself. */
function safeAddress(address: string): string | undefined {
  return /^(https?:\/\/|mailto:)/i.test(address) ? address : undefined;
}

function Link({ href, children }: { href: string | undefined; children: ReactNode }) {
  if (!href) return <span>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

// The text's headings must not enter the page's outline, nor its ids the page's names.
function Heading({ children }: { children?: ReactNode }) {
  return <p className="markdown-heading">{children}</p>;
}

const components: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  img: ({ src, alt }) => (
    <Link href={src}>
      <ImageOff /> {alt ? `Image: ${alt}` : "Image"}
    </Link>
  ),
  input: ({ checked }) => <input type="checkbox" aria-label={checked ? "Done" : "To do"} checked={checked} disabled />,
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

/** What `Markdown` loads. A text that nests too deeply to parse is shown as it is. */
export class RenderedMarkdown extends Component<{ text: string }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override shouldComponentUpdate({ text }: { text: string }) {
    return text !== this.props.text;
  }

  override render() {
    const { text } = this.props;
    if (this.state.failed) return <p className="markdown-plain">{text}</p>;
    return (
      <ReactMarkdown remarkPlugins={[remarkGfm]} urlTransform={safeAddress} components={components}>
        {text}
      </ReactMarkdown>
    );
  }
}
