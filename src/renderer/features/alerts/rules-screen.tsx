import { Badge, Group } from '@mantine/core';
import { coverText, ruleText } from '@shared/alerts/wording';
import { CONDITIONS, type AlertRule } from '@shared/entities/alert-rule';
import { AddDialog } from '../../data-view/add-dialog';
import { DataView } from '../../data-view/data-view';
import type { Column } from '../../data-view/data-view-options';
import { OnlyFor } from '../../ui/only-for';
import { TagList } from '../../ui/tag-list';
import { useUrlParams } from '../../ui/url-params';
import { RULE_FORM, RULES } from './rule-form';

const COLUMNS: Column<AlertRule>[] = [
  {
    field: 'name',
    width: 200,
    render: ({ name, enabled }) => (
      <Group gap={6} wrap="nowrap">
        {name}
        {!enabled && <Badge color="gray">Off</Badge>}
      </Group>
    ),
  },
  { field: 'condition', render: (rule) => <span title={ruleText(rule)}>{ruleText(rule)}</span> },
  { field: 'devices', label: 'Covers', width: 200, sortable: false, render: coverText },
  { field: 'notifiers', width: 200, render: ({ notifiers }) => <TagList tags={notifiers} empty="–" /> },
];

export default function RulesScreen() {
  // "Alert me" on a reading leads here.
  const [params, changeParams] = useUrlParams();
  const [device, endpoint, field] = ['device', 'endpoint', 'field'].map((name) => params.get(name) || undefined);
  const condition = CONDITIONS.find((each) => each === params.get('add'));
  return (
    <>
      <DataView<AlertRule>
        entity={RULES}
        form={RULE_FORM}
        columns={COLUMNS}
        views={['list']}
        order={{ by: 'name', direction: 'asc' }}
        emptyHint="A rule watches a reading or a device, and tells its notifiers when it fires and clears."
      />
      {condition && (
        <OnlyFor access="admin">
          <AddDialog<AlertRule>
            entity={RULES}
            form={{ ...RULE_FORM, initial: { condition, endpoint, field, devices: device && [device] } }}
            onClose={() => changeParams({ add: '', device: '', endpoint: '', field: '' }, { replace: true })}
          />
        </OnlyFor>
      )}
    </>
  );
}
