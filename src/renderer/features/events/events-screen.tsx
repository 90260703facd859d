import { Input } from '@mantine/core';
import { describeEntity } from '@shared/entities/describe';
import { eventEntity, type Event } from '@shared/entities/event';
import { DataView } from '../../data-view/data-view';
import type { CustomFields } from '../../form/form-context';
import { JsonTree } from '../../ui/json-tree';
import { InspectButton } from './inspect-button';
import { PayloadKeys } from './payload-keys';

const entity = describeEntity(eventEntity);

const customFields: CustomFields = {
  payload: ({ label, value }) => (
    <Input.Wrapper label={label} labelElement="div">
      <JsonTree value={value} openDepth={3} />
    </Input.Wrapper>
  ),
};

export default function EventsScreen() {
  return (
    <DataView<Event>
      entity={entity}
      readOnly
      order={{ by: 'created', direction: 'desc' }}
      form={{ customFields }}
      emptyHint="Sign-ins, changes, flashes and alerts appear here as they happen."
      columns={[
        { field: 'path' },
        { field: 'user' },
        { field: 'from' },
        { field: 'created' },
        { field: 'payload', sortable: false, render: ({ payload }) => <PayloadKeys payload={payload} /> },
      ]}
      itemButtons={(event) => <InspectButton event={event} />}
    />
  );
}
