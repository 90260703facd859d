import { Stack } from '@mantine/core';
import { IconEye, IconPencil } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { apiUrl } from '@shared/api/address';
import type { Fields } from '@shared/entities/entity';
import { capitalise } from '@shared/text/capitalise';
import { itemPath } from '../api/client';
import { queryClient, refresh } from '../api/queries';
import { recordsAt } from '../api/records';
import { RecordForm } from '../form/record-form';
import { SchemaForm } from '../form/schema-form';
import { useAssistantContext } from '../ui/assistant-context';
import { confirmDiscard } from '../ui/confirm';
import { IconButton } from '../ui/icon-button';
import { Remote } from '../ui/remote';
import { toast } from '../ui/toasts';
import { recordEntry } from './assistant-entries';
import { sourceOf, titleBesideId, type DataViewOptions, type Row } from './data-view-options';
import { RecordDialog } from './record-dialog';
import { useRights } from './use-rights';

type Props<T extends Row> = Pick<DataViewOptions<T>, 'entity' | 'source' | 'form' | 'readOnly' | 'openMode'> & {
  id: string;
  onClose(): void;
  /** In place of `onClose`, after a save that changed the id. */
  onRenamed?(id: string): void;
};

/** One record, to view or edit. A save returns to where the edit began: the view, or the list. */
export function ItemDialog<T extends Row>({
  entity,
  source,
  form,
  readOnly,
  openMode = 'edit',
  id,
  onClose,
  onRenamed = () => onClose(),
}: Props<T>) {
  const list = sourceOf({ entity, source });
  const { mayWrite, shown } = useRights({ entity, source, readOnly });
  const records = recordsAt<T & Fields>(list);
  const queryKey = [apiUrl(itemPath(list, id)), 'dialog'];
  // Not cached: an edit must start from what is stored now.
  const item = useQuery({ queryKey, queryFn: () => records.read(id), gcTime: 0 });
  const [{ mode, cameFromView }, setMode] = useState({ mode: mayWrite ? openMode : 'view', cameFromView: false });
  const [dirty, setDirty] = useState(false);
  const schema = shown(form?.schema?.(mode) ?? entity.schema);
  useAssistantContext(item.data && recordEntry(entity, id, item.data));

  const showView = () => setMode({ mode: 'view', cameFromView: false });
  const leaveEdit = async () => (!dirty || (await confirmDiscard())) && showView();
  const toggle =
    mode === 'view' ? (
      <IconButton label="Edit" icon={IconPencil} onClick={() => setMode({ mode: 'edit', cameFromView: true })} />
    ) : (
      <IconButton label="View" icon={IconEye} onClick={leaveEdit} />
    );

  return (
    <RecordDialog
      title={`${capitalise(mode)} ${entity.singular}`}
      schema={schema}
      wide={form?.details !== undefined}
      tools={mayWrite && toggle}
      onClose={onClose}
    >
      <Remote query={item}>
        {(data) =>
          mode === 'view' ? (
            <Stack>
              <SchemaForm schema={schema} value={data} mode="view" customFields={form?.customFields} />
              {form?.details?.(data)}
            </Stack>
          ) : (
            <RecordForm
              inDialog
              mode="edit"
              schema={schema}
              initial={data}
              keptBy={['item']}
              customFields={form?.customFields}
              save={async (values) => records.update(id, form?.toBody?.(values) ?? values)}
              onDirtyChange={setDirty}
              onCancel={cameFromView ? showView : onClose}
              onSaved={(saved) => {
                toast(
                  `${capitalise(entity.singular)} updated`,
                  `Saved new settings for: ${saved.id}`,
                  titleBesideId(entity, saved),
                );
                queryClient.setQueryData(queryKey, saved);
                // After a rename only the lists, since nothing is found under the old id.
                void refresh(saved.id === id ? list : `${list}?`);
                if (saved.id !== id) onRenamed(saved.id);
                else if (cameFromView) showView();
                else onClose();
              }}
            />
          )
        }
      </Remote>
    </RecordDialog>
  );
}
