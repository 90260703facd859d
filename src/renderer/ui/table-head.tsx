import { Table } from '@mantine/core';

/** Headings, and with a width for it, a column for each row's buttons. */
export function TableHead({ headings, buttonsWidth }: { headings: string[]; buttonsWidth?: number }) {
  return (
    <Table.Thead>
      <Table.Tr>
        {headings.map((heading) => (
          <Table.Th key={heading}>{heading}</Table.Th>
        ))}
        {buttonsWidth && <Table.Td w={buttonsWidth} />}
      </Table.Tr>
    </Table.Thead>
  );
}
