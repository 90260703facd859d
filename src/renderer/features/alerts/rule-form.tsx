import { Select } from '@mantine/core';
import { alertRuleEntity, type AlertRule, type Condition } from '@shared/entities/alert-rule';
import { describeEntity } from '@shared/entities/describe';
import type { FieldSchema } from '@shared/entities/description';
import { useApi } from '../../api/queries';
import type { ItemFormOptions } from '../../data-view/data-view-options';
import { useInputProps, type FieldProps } from '../../form/form-context';
import { TagsField } from '../device-filter';
import { DurationInput } from './duration-input';
import { ReplayPanel } from './replay-panel';
import { SuggestedField } from './suggested-field';

export const RULES = describeEntity(alertRuleEntity);

const CONDITIONS: Record<Condition, [label: string, hint?: string]> = {
  limit: ['A reading is above or below a limit'],
  equal: ['A reading equals a value'],
  unchanged: ['A reading stays unchanged'],
  silent: ['A reading is silent', 'Allow for its interval, and for any sleep'],
  offline: ['The device is offline', 'Allow a minute, and a site that drops is one message. Asleep is not offline'],
  rebooting: ['The device reboots often', 'Wakes and updates from here do not count'],
  'missed-keepalive': ['The device misses its keep-alive'],
  'low-battery': ['The battery is low', "With no percentage below, its mode's minimum or that in Settings"],
};

function ConditionField(props: FieldProps) {
  return (
    <Select
      {...useInputProps(props)}
      description={CONDITIONS[props.value as Condition][1]}
      allowDeselect={false}
      data={Object.entries(CONDITIONS).map(([value, [label]]) => ({ value, label }))}
      value={props.value as Condition}
      onChange={props.onChange}
    />
  );
}

const useReadings = ({ locked }: FieldProps) => useApi('GET fleet/alerts/readings', { enabled: !locked }).data ?? [];

function EndpointField(props: FieldProps) {
  const titles = new Map<string, string>();
  for (const { endpoint, title, unit } of useReadings(props))
    titles.set(endpoint, [titles.get(endpoint), unit ? `${title} (${unit})` : title].filter(Boolean).join(', '));
  return <SuggestedField {...props} required options={[...titles]} />;
}

function KeyField(props: FieldProps) {
  const own = useReadings(props).filter(({ endpoint, field }) => field && endpoint === props.siblings?.endpoint);
  return <SuggestedField {...props} options={own.map(({ field, title }) => [field!, title])} />;
}

function TimeField(props: FieldProps) {
  const label = props.siblings?.condition === 'rebooting' ? 'Within' : props.label;
  return <DurationInput {...useInputProps({ ...props, label })} value={props.value} onChange={props.onChange} />;
}

const replay: FieldSchema = { size: 2 };
const WITH_REPLAY = { ...RULES.schema, properties: { ...RULES.schema.properties, replay } };

export const RULE_FORM: ItemFormOptions<AlertRule> = {
  schema: (mode) => (mode === 'view' ? RULES.schema : WITH_REPLAY),
  customFields: {
    condition: ConditionField,
    endpoint: EndpointField,
    field: KeyField,
    forSeconds: TimeField,
    tags: TagsField,
    replay: ReplayPanel,
  },
};
