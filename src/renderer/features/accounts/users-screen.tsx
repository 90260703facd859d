import { Badge, Text } from '@mantine/core';
import { accountEntity, type Account } from '@shared/entities/account';
import { describeEntity } from '@shared/entities/describe';
import type { FieldSchema } from '@shared/entities/description';
import { withoutRepeat } from '@shared/entities/repeat-password';
import { useList } from '../../api/queries';
import { DataView } from '../../data-view/data-view';
import { formatDate } from '../../ui/format';

const entity = describeEntity(accountEntity);
const { username, type, password, ...bookkeeping } = entity.schema.properties!;
const formSchema: FieldSchema = {
  ...entity.schema,
  properties: { username: username!, type: type!, password: password!, repeatPassword: password!, ...bookkeeping },
  required: [...entity.schema.required!, 'repeatPassword'],
};

export default function UsersScreen() {
  const groups = useList('groups', { all: true }).data?.items;
  const isAdmin = ({ type: name }: Account) => groups?.some((group) => group.id === name && group.admin);
  return (
    <DataView<Account>
      entity={entity}
      form={{ schema: () => formSchema, toBody: withoutRepeat }}
      columns={[
        { field: 'username' },
        {
          field: 'type',
          render: (user) => (
            <Badge color={isAdmin(user) ? 'indigo' : 'gray'} variant={isAdmin(user) ? 'filled' : 'light'}>
              {user.type.toUpperCase()}
            </Badge>
          ),
        },
        { field: 'from' },
        { field: 'createdAt' },
        {
          field: 'lastLogin',
          render: ({ lastLogin }) =>
            lastLogin ? (
              formatDate(lastLogin)
            ) : (
              <Text span inherit c="dimmed">
                never
              </Text>
            ),
        },
      ]}
    />
  );
}
