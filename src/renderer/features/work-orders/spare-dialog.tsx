import { SegmentedControl, Stack } from '@mantine/core';
import { useState } from 'react';
import { describeEntity } from '@shared/entities/describe';
import type { FieldSchema } from '@shared/entities/description';
import { deviceEntity } from '@shared/entities/device';
import type { Fields } from '@shared/entities/entity';
import { devicesOfOrder, type WorkOrder } from '@shared/entities/work-order';
import { api } from '../../api/client';
import { refresh, useList } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { RecordForm } from '../../form/record-form';
import { FormDialog } from '../../ui/form-dialog';
import { Remote } from '../../ui/remote';
import { refreshOrders } from './use-order';

const { name, deviceDefinition, location } = describeEntity(deviceEntity).schema.properties!;
const text: FieldSchema = { type: 'string', label: 'Remark', hint: 'Such as why it was needed' };

const NEW_DEVICE: FieldSchema = {
  type: 'object',
  properties: { name: { ...name, hint: undefined }, deviceDefinition: deviceDefinition!, location: location!, text },
  required: ['name', 'deviceDefinition'],
};

const knownDevice = (names: string[]): FieldSchema => ({
  type: 'object',
  properties: { device: { type: 'string', enum: names }, text },
  required: ['device'],
});

/** Adds a step to install a device that the order did not foresee, and can make that device first. */
export function SpareDialog({ order, onClose }: { order: WorkOrder; onClose(): void }) {
  const devices = useList('devices', { all: true });
  const canAdd = useCan('editDevices');
  const [isNew, setNew] = useState(canAdd);
  const ordered = devicesOfOrder(order);

  async function save({ text: remark, device, ...fields }: Fields) {
    const made = isNew ? await api('POST devices', { form: { ...fields, site: order.site } }) : undefined;
    if (made) void refresh('devices');
    const form = { device: made?.name ?? device, text: remark };
    await api('POST workorders/:id/steps', { params: { id: order.id }, form });
    await refreshOrders();
  }

  return (
    <FormDialog title="Add a spare device" size={440} onClose={onClose}>
      <Stack>
        {canAdd && (
          <SegmentedControl
            aria-label="Which device"
            size="md"
            data={['A new one', 'One that is here']}
            value={isNew ? 'A new one' : 'One that is here'}
            onChange={(value) => setNew(value === 'A new one')}
          />
        )}
        <Remote query={devices}>
          {({ items }) => {
            const others = items
              .filter((device) => !order.steps.some((step) => step.kind === 'install' && step.device === device.name))
              .toSorted((a, b) => Number(b.site === order.site) - Number(a.site === order.site));
            const sibling = items.find((device) => ordered.includes(device.name));
            return (
              <RecordForm
                key={String(isNew)}
                inDialog
                mode="add"
                schema={isNew ? NEW_DEVICE : knownDevice(others.map((device) => device.name))}
                initial={isNew && sibling ? { deviceDefinition: sibling.deviceDefinition } : {}}
                submitLabel="Add its step"
                save={save}
                onSaved={onClose}
                onCancel={onClose}
              />
            );
          }}
        </Remote>
      </Stack>
    </FormDialog>
  );
}
