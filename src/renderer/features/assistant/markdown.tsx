import { IconCopy } from '@tabler/icons-react';
import { Component, memo, useDeferredValue, useRef, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { IconButton } from '../../ui/icon-button';
import { copyText } from '../../ui/toasts';
import classes from './panel.module.css';
import { SafeLink } from './safe-link';

function CodeBlock({ children }: { children?: ReactNode }) {
  const block = useRef<HTMLPreElement>(null);
  return (
    <div className={classes.codeBlock}>
      <pre ref={block} tabIndex={0}>
        {children}
      </pre>
      <IconButton
        size="sm"
        label="Copy the code"
        icon={IconCopy}
        onClick={() => copyText(block.current!.textContent.replace(/\n$/, ''))}
      />
    </div>
  );
}

const COMPONENTS: Components = {
  a: SafeLink,
  pre: CodeBlock,
  // Fetching an image would hand its address, and whatever a model put into that, to a stranger.
  img: ({ alt }) => <em>[Image not loaded{alt ? `: ${alt}` : ''}]</em>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
};
const PLUGINS = [remarkGfm];
/** The parser's time grows faster than the text on some input, and its depth with the nesting. */
const LONGEST_PARSED = 30_000;
const TOO_NESTED = /^(?:[ \t]{0,8}(?:[>*+-]|\d{1,9}[.)])){60}/m;

const Parsed = memo(function Parsed({ text }: { text: string }) {
  if (text.length > LONGEST_PARSED || TOO_NESTED.test(text)) return <CodeBlock>{text}</CodeBlock>;
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});

/** A parser that gives up must not take the page, and its unsaved work, with it. */
class PlainOnFailure extends Component<{ text: string; children: ReactNode }> {
  override state = { hasFailed: false };
  static getDerivedStateFromError = () => ({ hasFailed: true });

  override render() {
    return this.state.hasFailed ? <CodeBlock>{this.props.text}</CodeBlock> : this.props.children;
  }
}

/** HTML in the text is shown as text. */
export function Markdown({ text }: { text: string }) {
  return (
    <div className={classes.markdown}>
      <PlainOnFailure text={text}>
        <Parsed text={useDeferredValue(text)} />
      </PlainOnFailure>
    </div>
  );
}
