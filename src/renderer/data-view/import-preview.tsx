import { Alert, Table, Text } from '@mantine/core';
import { labelOf, type EntityDescription } from '@shared/entities/description';
import type { ImportReport } from '@shared/records/record-import';
import { ValueSummary } from '../form/value-summary';
import { formatCount, plural } from '../ui/format';
import classes from './data-view.module.css';

export function ImportPreview({ report, entity }: { report: ImportReport; entity: EntityDescription }) {
  const { creates, updates, errors, errorCount, ignoredColumns, totalsRows, sample } = report;
  const names = [...new Set(sample.flatMap(({ fields }) => Object.keys(fields)))];
  const refused = new Set(errors.map(({ row }) => row));
  return (
    <>
      {errorCount > 0 ? (
        <Alert
          color="red"
          title={`${plural(errorCount, 'row')} cannot be imported. Nothing is stored until every row is right.`}
        >
          <ul className={classes.rowErrors} tabIndex={0}>
            {errors.map(({ row, error }) => (
              <li key={row}>
                <b>Row {row}:</b> {error}
              </li>
            ))}
            {errorCount > errors.length && <li>and {formatCount(errorCount - errors.length)} more</li>}
          </ul>
        </Alert>
      ) : (
        <Text size="sm">
          Ready: {formatCount(creates)} to add, {formatCount(updates)} to update.
        </Text>
      )}
      {ignoredColumns.length > 0 && (
        <Alert color="yellow" py="xs">
          These columns match no field and are not stored: {ignoredColumns.join(', ')}
        </Alert>
      )}
      {totalsRows.length > 0 && (
        <Alert color="yellow" py="xs">
          These rows are totals and are not stored: {totalsRows.join(', ')}
        </Alert>
      )}
      <div className={classes.preview} tabIndex={0}>
        <Table stickyHeader fz="sm">
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Row</Table.Th>
              {names.map((name) => (
                <Table.Th key={name}>{name.split('.')[1] ?? labelOf(name, entity.schema.properties?.[name])}</Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {sample.map(({ row, fields }) => (
              <Table.Tr key={row} bg={refused.has(row) ? 'var(--mantine-color-red-light)' : undefined}>
                <Table.Td>{row}</Table.Td>
                {names.map((name) => (
                  <Table.Td key={name}>
                    <div className={classes.cell}>
                      <ValueSummary value={fields[name]} />
                    </div>
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </div>
      {creates + updates > sample.length && (
        <Text size="xs" c="dimmed">
          The first {sample.length} rows are shown; all were checked.
        </Text>
      )}
    </>
  );
}
