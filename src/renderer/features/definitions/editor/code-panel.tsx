import { Tabs } from '@mantine/core';
import { IconClipboard, IconDownload } from '@tabler/icons-react';
import { useDeferredValue, useEffect, useMemo, useState } from 'react';
import { messageOf } from '@shared/api/errors';
import { refusalsOf } from '@shared/definitions/checks/esphome-checks';
import { preview } from '@shared/definitions/generate';
import { idOf } from '@shared/definitions/part-builder';
import type { EsphomeProblem } from '@shared/esphome/esphome-status';
import type { CompileProblem } from '@shared/twins/twin';
import { saveFile } from '../../../api/client';
import { CodeEditor } from '../../../ui/code-editor';
import { IconButton } from '../../../ui/icon-button';
import { copyText } from '../../../ui/toasts';
import { useEditor, useEditorStore, type EditorState } from './editor-store';
import classes from './editor.module.css';
import { NARROW_CODE, SourceEditor } from './source-editor';
import { Supplies } from './supplies';

/** A setting that is half typed may not be writable, and that must not take the editor and its draft with it. */
function yamlOf(...[design, broker]: Parameters<typeof preview>): string {
  try {
    return preview(design, broker).yaml;
  } catch (error) {
    const [refusal] = design.parts.flatMap((part) => refusalsOf(design, part));
    return `# The YAML cannot be written yet.\n# ${refusal?.message ?? messageOf(error)}\n`;
  }
}

export function CodePanel({
  esphomeProblems,
  compileProblems,
}: {
  esphomeProblems: EsphomeProblem[];
  compileProblems?: CompileProblem[];
}) {
  const store = useEditorStore();
  const tab = useEditor((state) => state.tab);
  const epoch = useEditor((state) => state.epoch);
  const broker = useEditor(({ hardware }) => hardware.broker);
  const design = useDeferredValue(useEditor((state) => state.design));
  const yaml = useMemo(() => yamlOf(design, broker), [design, broker]);
  const markers = useMemo(() => esphomeProblems.map(({ message, line = 1 }) => ({ message, line })), [esphomeProblems]);
  const [scrollTo, setScrollTo] = useState<(line: number) => void>();
  const part = useEditor(({ selected, draft }) => draft.config.components[selected[0] ?? -1]);
  const start =
    part && !part.origin ? yaml.search(new RegExp(`^${part.type}:|^[ -]{2,4}id: ${idOf(part)}(_output)?$`, 'm')) : -1;
  const partLine = start < 0 ? undefined : yaml.slice(0, start).split('\n').length;
  useEffect(() => {
    if (partLine) scrollTo?.(partLine - 1);
  }, [scrollTo, partLine]);

  return (
    <Tabs
      className={classes.code}
      keepMountedMode="display-none"
      value={tab}
      onChange={(next) => store.setState({ tab: next as EditorState['tab'] })}
    >
      <div className={classes.tabs}>
        <Tabs.List flex={1}>
          <Tabs.Tab value="yaml">YAML</Tabs.Tab>
          <Tabs.Tab value="source">{design.imported ? 'File' : 'Hand-written'}</Tabs.Tab>
          <Tabs.Tab value="supplies">Secrets</Tabs.Tab>
        </Tabs.List>
        <IconButton label="Copy YAML" icon={IconClipboard} onClick={() => copyText(yaml)} />
        <IconButton
          label="Download YAML"
          icon={IconDownload}
          onClick={() => saveFile(`${design.name}.yaml`, new Blob([yaml]))}
        />
      </div>
      <Tabs.Panel value="yaml" className={classes.tabPanel}>
        <CodeEditor
          label="Generated YAML"
          language="yaml"
          value={yaml}
          markers={markers}
          options={NARROW_CODE}
          onMount={(editor) =>
            setScrollTo(() => (line: number) => {
              // The part's panel has only just taken its room, and the old height would end the scroll too early.
              editor.layout();
              editor.setScrollTop(editor.getTopForLineNumber(line));
            })
          }
        />
      </Tabs.Panel>
      <Tabs.Panel value="source" className={classes.tabPanel}>
        <SourceEditor key={epoch} compileProblems={compileProblems} />
      </Tabs.Panel>
      <Tabs.Panel value="supplies" className={classes.tabPanel}>
        <Supplies />
      </Tabs.Panel>
    </Tabs>
  );
}
