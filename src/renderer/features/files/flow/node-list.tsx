import { Fragment } from 'react';
import type { FlowList } from '@shared/files/flow/flow';
import classes from './flow.module.css';
import { Joint } from './joint';
import { NodeCard } from './node-card';

export function NodeList({ list }: { list: FlowList }) {
  const isOpen = list.holds !== 'expression';
  return (
    <div
      role="group"
      aria-label={list.label}
      className={classes.list}
      data-empty={list.items.length === 0 || undefined}
    >
      {!list.isFile && <div className={classes.listLabel}>{list.label}</div>}
      {list.items.map((_, at) => (
        <Fragment key={at}>
          {isOpen && <Joint place={{ list, at }} />}
          <NodeCard place={{ list, at }} />
        </Fragment>
      ))}
      {isOpen && <Joint place={{ list, at: list.items.length }} />}
    </div>
  );
}
