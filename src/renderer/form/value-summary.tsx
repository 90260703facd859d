import { Text } from '@mantine/core';
import type { FieldSchema } from '@shared/entities/description';
import { formatDate, plural } from '../ui/format';
import { TagList } from '../ui/tag-list';

const MAX_LENGTH = 300;

/** A field's value on one line, for table cells and cards. */
export function ValueSummary({ value, schema = {} }: { value: unknown; schema?: FieldSchema }) {
  const quiet = (text: string) => (
    <Text span inherit c="dimmed">
      {text}
    </Text>
  );
  if (value == null || value === '') return quiet('–');
  if (typeof value === 'boolean') return value ? 'yes' : quiet('no');
  if (Array.isArray(value)) {
    return value.some((entry) => typeof entry === 'object') ? (
      quiet(plural(value.length, 'item'))
    ) : (
      <TagList
        tags={value
          .slice(0, 8)
          .map(String)
          .concat(value.length > 8 ? [`+${value.length - 8}`] : [])}
      />
    );
  }
  if (typeof value === 'object') return quiet(Object.keys(value).join(', ').slice(0, MAX_LENGTH) || 'empty');
  if (schema.format === 'date-time') return formatDate(String(value));
  return <span className={schema.monospace ? 'mono' : undefined}>{String(value).slice(0, MAX_LENGTH)}</span>;
}
