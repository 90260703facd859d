import type { Fields } from '@shared/entities/entity';
import { capitalise } from '@shared/text/capitalise';
import { refresh } from '../api/queries';
import { recordsAt } from '../api/records';
import { startingValue } from '../form/field-kind';
import { RecordForm } from '../form/record-form';
import { toast } from '../ui/toasts';
import { sourceOf, titleBesideId, type DataViewOptions, type Row } from './data-view-options';
import { RecordDialog } from './record-dialog';
import { useRights } from './use-rights';

type Props<T extends Row> = Pick<DataViewOptions<T>, 'entity' | 'source' | 'form'> & { onClose(created?: T): void };

export function AddDialog<T extends Row>({ entity, source, form, onClose }: Props<T>) {
  const path = sourceOf({ entity, source });
  const schema = useRights({ entity, source }).shown(form?.schema?.('add') ?? entity.schema);
  const close = () => onClose();
  return (
    <RecordDialog title={`Add ${entity.singular}`} schema={schema} onClose={close}>
      <RecordForm
        inDialog
        mode="add"
        schema={schema}
        initial={{ ...(startingValue(schema) as Fields), ...form?.initial }}
        customFields={form?.customFields}
        save={async (values) => recordsAt<T>(path).create(form?.toBody?.(values) ?? values)}
        onCancel={close}
        onSaved={(created) => {
          toast(`${capitalise(entity.singular)} created`, created.id, titleBesideId(entity, created));
          void refresh(path);
          onClose(created);
        }}
      />
    </RecordDialog>
  );
}
