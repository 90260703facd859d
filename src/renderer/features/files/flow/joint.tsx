import { Menu } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useRef, useState, type DragEvent } from 'react';
import { canMove, type Place } from '@shared/files/flow/edit-flow';
import { SmallButton } from '../editor/small-button';
import { useFlow } from './flow-context';
import classes from './flow.module.css';
import { lookOf } from './node-looks';

/** The line between two nodes, where another can be added or dropped. */
export function Joint({ place }: { place: Place }) {
  const { list, at } = place;
  const { palette, dragged, put } = useFlow();
  const [choosing, setChoosing] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const takes = dragged && ('entry' in dragged ? dragged.entry.fits === list.holds : canMove(dragged.from, place));
  const dropping = takes && {
    'data-takes-drop': true,
    onDragOver: (event: DragEvent) => event.preventDefault(),
    onDrop(event: DragEvent) {
      event.preventDefault();
      put(dragged, place);
    },
  };
  function close() {
    setChoosing(false);
    button.current?.focus();
  }

  return (
    <div className={classes.joint} {...dropping}>
      <SmallButton
        ref={button}
        label={at === list.items.length ? `Add at the end of ${list.label}` : `Add before line ${list.items[at]!.line}`}
        icon={IconPlus}
        aria-haspopup="menu"
        onClick={() => setChoosing(true)}
      />
      {choosing && (
        <Menu opened onClose={close} position="right" returnFocus={false} zIndex={300}>
          <Menu.Target>
            <span aria-label="Node to add" role="button" />
          </Menu.Target>
          <Menu.Dropdown>
            {palette.map((entry) => {
              const { Picture } = lookOf(entry.kind);
              return (
                entry.fits === list.holds && (
                  <Menu.Item
                    key={entry.label}
                    leftSection={<Picture size={14} />}
                    onClick={() => put({ entry }, place)}
                  >
                    {entry.label}
                  </Menu.Item>
                )
              );
            })}
          </Menu.Dropdown>
        </Menu>
      )}
    </div>
  );
}
