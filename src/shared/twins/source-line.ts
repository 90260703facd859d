import { EVENT_ID } from 'js-yaml';
import { readYaml } from '../definitions/yaml/reading';

/** Each value in the text, with the lines on which it starts and ends. */
function valuesIn(text: string) {
  let [line, counted] = [1, 0];
  const lineAt = (offset: number) => {
    for (; counted < offset; counted++) if (text[counted] === '\n') line++;
    return line;
  };
  return [...readYaml(text).events].flatMap(([node, event]) =>
    node.kind === 'scalar' && event.type === EVENT_ID.SCALAR && event.valueStart >= 0
      ? [{ value: node.value, first: lineAt(event.valueStart), last: lineAt(event.valueEnd - 1) }]
      : [],
  );
}

/** The line of a definition's own YAML that a line of its generated YAML came from. Nothing if a part made it. */
export function sourceLineOf(generated: string, line: number, source: string): number | undefined {
  const [made, written] = [valuesIn(generated), valuesIn(source)];
  const blamed = made.findLast(({ first, last }) => first <= line && line <= last);
  if (!blamed) return undefined;
  const isSame = ({ value }: { value: string }) => value === blamed.value;
  const candidates = written.filter(isSame);
  const found = candidates[made.filter(isSame).indexOf(blamed)] ?? candidates[0];
  return found && Math.min(found.first + line - blamed.first, found.last);
}
