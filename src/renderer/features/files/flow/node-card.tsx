import { IconArrowDown, IconArrowUp, IconChevronDown, IconChevronRight, IconTrash } from '@tabler/icons-react';
import { useState, type SyntheticEvent } from 'react';
import { removeNode, type Place } from '@shared/files/flow/edit-flow';
import { attempt } from '../../../ui/toasts';
import { SmallButton } from '../editor/small-button';
import { useFlow } from './flow-context';
import classes from './flow.module.css';
import { NodeField } from './node-field';
import { lookOf } from './node-looks';

export function NodeCard({ place }: { place: Place }) {
  const { list, at } = place;
  const node = list.items[at]!;
  const { kind, title, line, note, fields, lists, span } = node;
  const { source, change, put, setDragged, selected, select, startsFolded, List } = useFlow();
  const [folded, setFolded] = useState(startsFolded && list.isFile === true);
  const { Picture, style } = lookOf(kind);
  const isFixed = list.holds === 'expression';
  const move = (to: number) => put({ from: place }, { list, at: to });
  function choose(event: SyntheticEvent) {
    event.stopPropagation();
    select(span.start);
  }

  return (
    <section
      role="group"
      aria-label={`${title}, line ${line}`}
      className={classes.node}
      style={style}
      data-plain={(lists.length === 0 && !note && ['code', 'value', 'text', 'return'].includes(kind)) || undefined}
      data-selected={selected === span.start || undefined}
      onClick={choose}
      onFocus={choose}
    >
      <div
        className={classes.header}
        draggable={!isFixed}
        // Afterwards: Chromium gives up a drag if the page changes under it at its start.
        onDragStart={() => setTimeout(() => setDragged({ from: place }))}
        onDragEnd={() => setTimeout(() => setDragged(undefined))}
      >
        <Picture size={15} />
        <strong>{title}</strong>
        <span className={classes.line}>line {line}</span>
        {!isFixed && (
          <span className={classes.tools}>
            <SmallButton label="Move up" icon={IconArrowUp} disabled={at === 0} onClick={() => move(at - 1)} />
            <SmallButton
              label="Move down"
              icon={IconArrowDown}
              disabled={at === list.items.length - 1}
              onClick={() => move(at + 2)}
            />
            <SmallButton
              label="Remove"
              icon={IconTrash}
              onClick={() => attempt(() => change(removeNode(source, place)))}
            />
          </span>
        )}
        {lists.length > 0 && (
          <SmallButton
            label="Contents"
            icon={folded ? IconChevronRight : IconChevronDown}
            aria-expanded={!folded}
            onClick={() => setFolded(!folded)}
          />
        )}
      </div>
      {note && <div className={classes.note}>{note}</div>}
      <div className={classes.fields}>
        {fields.map((field, index) => (
          <NodeField key={`${index}${field.label}`} field={field} node={node} />
        ))}
      </div>
      {!folded && lists.length > 0 && (
        <div className={classes.branches}>
          {lists.map((inner, index) => (
            <List key={index} list={inner} />
          ))}
        </div>
      )}
    </section>
  );
}
