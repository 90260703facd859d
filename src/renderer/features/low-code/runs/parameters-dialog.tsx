import { useMemo } from 'react';
import { describeSchema } from '@shared/entities/describe';
import type { Fields } from '@shared/entities/entity';
import type { TaskItem, TaskRun } from '@shared/low-code/code-items';
import { keysFromWire } from '@shared/low-code/keys';
import { schemaOfKeys } from '@shared/low-code/schema-of-keys';
import { RecordDialog } from '../../../data-view/record-dialog';
import { startingValue } from '../../../form/field-kind';
import { RecordForm } from '../../../form/record-form';

interface Props {
  task: TaskItem;
  start(values: Fields): Promise<TaskRun>;
  onStarted(run: TaskRun): void;
  onClose(): void;
}

export function ParametersDialog({ task: { name, params }, start, onStarted, onClose }: Props) {
  const schema = useMemo(() => describeSchema(schemaOfKeys(keysFromWire(params, 'params'))), [params]);
  return (
    <RecordDialog title={`Run ${name}`} schema={schema} onClose={onClose}>
      <RecordForm
        inDialog
        mode="add"
        schema={schema}
        initial={startingValue(schema) as Fields}
        submitLabel="Run"
        save={start}
        onSaved={onStarted}
        onCancel={onClose}
      />
    </RecordDialog>
  );
}
