import { useRef } from 'react';
import { Canvas } from '../canvas/canvas';
import { CodePanel } from './code-panel';
import { useEditor } from './editor-store';
import classes from './editor.module.css';
import { Palette } from './palette';
import { PartPanel } from './part-panel';
import { ProblemList } from './problem-list';
import { Toolbar } from './toolbar';
import { useAssistant } from './use-assistant';
import { useEsphomeCheck } from './use-esphome-check';
import { useSaving, type Saving } from './use-saving';
import { useShortcuts } from './use-shortcuts';

export function Workbench({ onClose, ...props }: Saving & { onClose?(): void }) {
  const root = useRef<HTMLDivElement>(null);
  const saving = useSaving(props);
  const esphome = useEsphomeCheck();
  const only = useEditor(({ selected }) => (selected.length === 1 ? selected[0] : undefined));
  const epoch = useEditor((state) => state.epoch);
  useShortcuts(root, saving.start);
  useAssistant(esphome.problems);

  return (
    <div ref={root} className={classes.editor}>
      <Toolbar saving={saving} onClose={onClose} />
      <div className={classes.panes}>
        <Palette />
        <div className={classes.middle}>
          <Canvas />
          <ProblemList esphome={esphome} />
        </div>
        <div className={classes.side}>
          {only !== undefined && <PartPanel key={`${only} ${epoch}`} index={only} />}
          <CodePanel esphomeProblems={esphome.problems} />
        </div>
      </div>
    </div>
  );
}
