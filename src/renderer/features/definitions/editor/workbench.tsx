import { useRef } from 'react';
import { keyOfPart } from '@shared/definitions/part';
import { Canvas } from '../canvas/canvas';
import { LiveTwin } from '../canvas/live-twin';
import { RulePanel } from '../rules/rule-panel';
import { CodePanel } from './code-panel';
import { EditorChecks } from './editor-checks';
import { useEditor } from './editor-store';
import classes from './editor.module.css';
import { LinkedBar } from './linked-bar';
import { Palette } from './palette';
import { PartPanel } from './part-panel';
import { ProblemList } from './problem-list';
import { Toolbar } from './toolbar';
import { TwinPanel } from './twin-panel';
import { useAssistant } from './use-assistant';
import { useEsphomeCheck } from './use-esphome-check';
import { useRefusedSettings } from './use-refused-settings';
import { useSaving, type Saving } from './use-saving';
import { useShortcuts } from './use-shortcuts';
import { useTrial } from './use-trial';

export function Workbench({ onClose, ...props }: Saving & { onClose?(): void }) {
  const root = useRef<HTMLDivElement>(null);
  const saving = useSaving(props);
  const esphome = useEsphomeCheck();
  const trial = useTrial(saving.saveNow);
  const isChecksOpen = useEditor(({ checksAt }) => checksAt !== undefined);
  const only = useEditor(({ selected }) => (selected.length === 1 ? selected[0] : undefined));
  const partKey = useEditor(({ design, selected }) => selected.length === 1 && keyOfPart(design.parts, selected[0]!));
  const linked = useEditor((state) => state.linked);
  const epoch = useEditor((state) => state.epoch);
  const refusals = useRefusedSettings();
  useShortcuts(root, saving.start);
  useAssistant(esphome.problems);

  return (
    <div ref={root} className={classes.editor}>
      <Toolbar saving={saving} trial={trial} onClose={onClose} />
      {linked && <LinkedBar linked={linked} isSaving={saving.isPending} />}
      <div className={classes.panes}>
        <Palette />
        <div className={classes.middle}>
          <LiveTwin value={trial.live}>
            <Canvas />
          </LiveTwin>
          {trial.live && <TwinPanel {...trial.live} saving={saving} />}
          <ProblemList esphome={esphome} compileErrors={trial.problems?.length} />
        </div>
        <div className={classes.side}>
          {only !== undefined && <PartPanel key={`${partKey} ${epoch}`} index={only} refusals={refusals} />}
          <RulePanel />
          <CodePanel esphomeProblems={esphome.problems} compileProblems={trial.problems} />
        </div>
      </div>
      {isChecksOpen && <EditorChecks saving={saving} />}
    </div>
  );
}
