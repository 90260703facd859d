import { Table } from '@mantine/core';
import { isPinList } from '@shared/definitions/boards/plain-board';
import type { Wiring } from '@shared/definitions/wiring-sheet';
import { formatDate } from '../../../ui/format';
import { PinoutDiagram } from './pinout-diagram';
import classes from './sheet.module.css';

export function WiringSheet({ wiring, date }: { wiring: Wiring; date: number }) {
  const { name, board, labels, pins, problems, parts } = wiring;
  const isList = isPinList(board);
  return (
    <article className={classes.sheet}>
      <h2>{name}</h2>
      <p>
        {board.name} · {formatDate(date)}
      </p>
      <PinoutDiagram board={board} labelOf={(port) => labels[board.ports.indexOf(port)] ?? ''} />
      {isList && (
        <p>
          <b>Where the pins sit on this board is not known.</b> They are listed by GPIO number, and some may not be
          brought out. Find each by its printed name, or in the maker's pinout.
        </p>
      )}
      <h3>Pins</h3>
      <Table
        fz="xs"
        verticalSpacing={3}
        data={{
          head: ['Pin', isList ? 'Name on the board' : 'Place from the top', 'Goes to', 'Note'],
          body: pins,
        }}
      />
      {problems.map(({ part, message }, at) => (
        <p key={at}>
          <b>{part}:</b> {message}
        </p>
      ))}
      <h3>Parts</h3>
      <Table
        fz="xs"
        verticalSpacing={3}
        data={{
          head: ['Quantity', 'Part', 'Names', 'Usual supply'],
          body: parts,
        }}
      />
      <p>
        Join every ground. No pin of the board takes more than 3.3 V. Check each supply against the module that you
        have.
      </p>
    </article>
  );
}
