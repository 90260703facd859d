import { Table } from '@mantine/core';

/** Headings, and after them a column for each row's buttons. */
export function TableHead({ headings, buttonsWidth }: { headings: string[]; buttonsWidth: number }) {
  return (
    <Table.Thead>
      <Table.Tr>
        {headings.map((heading) => (
          <Table.Th key={heading}>{heading}</Table.Th>
        ))}
        <Table.Td w={buttonsWidth} />
      </Table.Tr>
    </Table.Thead>
  );
}
