import { Text } from '@mantine/core';
import { useEffect, useMemo, useState } from 'react';
import { editedSource } from '@shared/definitions/import/export';
import { configAfterReading } from '@shared/definitions/import/importing';
import { readSource } from '@shared/definitions/import/source';
import type { CompileProblem } from '@shared/twins/twin';
import { CodeEditor, type CodeMarker } from '../../../ui/code-editor';
import { yamlMistakeIn } from '../../../ui/code-editor/yaml-mistake';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';
import { useInvalid } from './use-invalid';

export const NARROW_CODE = {
  lineNumbersMinChars: 3,
  folding: false,
  renderFinalNewline: 'on' as const,
  fontSize: 12,
  // The column is narrower than a topic or a lambda, of which only the start would show.
  wordWrap: 'on' as const,
  wrappingIndent: 'indent' as const,
  wordWrapBreakAfterCharacters: ' \t,;/(',
  overviewRulerLanes: 0,
  lineDecorationsWidth: 6,
  scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 8 },
  stickyScroll: { enabled: false },
};

function brokenText(text = ''): { text: string; markers: [CodeMarker] } | undefined {
  const marker = yamlMistakeIn(text, readSource);
  return marker && { text, markers: [marker] };
}

/** The hand-written YAML, or the whole of an imported file. Text that does not parse stays here, out of the draft. */
export function SourceEditor({ compileProblems }: { compileProblems?: CompileProblem[] }) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const [broken, setBroken] = useState(() => brokenText(store.getState().unsettled));
  useEffect(() => store.setState({ unsettled: undefined }), [store]);
  const text = useMemo(() => (design.imported ? editedSource(design) : design.yaml), [design]);
  const mistake = broken?.markers[0].message;
  useInvalid('yaml', mistake);
  const markers = useMemo(
    () => compileProblems?.flatMap(({ message, line, file }) => (line && !file ? { message, line } : [])),
    [compileProblems],
  );
  const shownLine = useEditor((state) => state.shownLine);
  const [goTo, setGoTo] = useState<(line: number) => void>();
  useEffect(() => {
    if (!shownLine || !goTo) return;
    goTo(shownLine.line);
    store.setState({ shownLine: undefined });
  }, [store, goTo, shownLine]);

  function type(yaml: string) {
    const refused = brokenText(yaml);
    setBroken(refused);
    if (refused) return;
    const { draft, design: current, change, select } = store.getState();
    if (current.imported) select([]);
    change({ yaml, config: { ...draft.config, ...(current.imported && configAfterReading(current, yaml)) } }, 'yaml');
  }

  return (
    <>
      <Text size="xs" px={12} py={6} c={mistake ? 'red' : 'dimmed'}>
        {mistake ??
          (design.imported
            ? 'The file itself. Its parts follow what you type.'
            : 'Merged over the generated YAML, by key and by id.')}
      </Text>
      <div className={classes.grow}>
        <CodeEditor
          label="Hand-written YAML"
          language="yaml"
          value={broken?.text ?? text}
          markers={broken?.markers ?? markers}
          options={NARROW_CODE}
          onChange={type}
          onMount={(editor) =>
            setGoTo(() => (lineNumber: number) => {
              editor.layout();
              editor.setPosition({ lineNumber, column: Number.MAX_SAFE_INTEGER });
              editor.revealLineInCenter(lineNumber);
              editor.focus();
            })
          }
        />
      </div>
    </>
  );
}
