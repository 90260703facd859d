import { describeEntity } from '@shared/entities/describe';
import type { Fields } from '@shared/entities/entity';
import { workOrderEntity, type WorkOrder } from '@shared/entities/work-order';
import { api } from '../../../api/client';
import { RecordForm } from '../../../form/record-form';
import { FormDialog } from '../../../ui/form-dialog';
import { refreshOrders } from '../use-order';
import { StepsField } from './steps-field';

const { schema } = describeEntity(workOrderEntity);
const CUSTOM_FIELDS = { steps: StepsField };

interface Props {
  order?: WorkOrder;
  /** For a new order. */
  site?: string;
  onClose(saved?: WorkOrder): void;
}

/** Writes a new order, or edits one. */
export function OrderDialog({ order, site, onClose }: Props) {
  const save = (form: Fields) =>
    order ? api('POST workorders/:id', { params: { id: order.id }, form }) : api('POST workorders', { form });
  return (
    <FormDialog title={order ? 'Edit the order' : 'Write an order'} size={760} onClose={() => onClose()}>
      <RecordForm
        inDialog
        mode={order ? 'edit' : 'add'}
        schema={schema}
        initial={{ steps: [], site, ...order }}
        keptBy={['write']}
        customFields={CUSTOM_FIELDS}
        save={save}
        onCancel={() => onClose()}
        onSaved={(saved) => {
          void refreshOrders();
          onClose(saved);
        }}
      />
    </FormDialog>
  );
}
