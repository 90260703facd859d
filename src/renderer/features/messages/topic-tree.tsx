import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useState } from 'react';
import { plural } from '../../ui/format';
import { SimulatedBadge } from '../../ui/simulated-badge';
import type { TopicEntry } from './message-feed';
import classes from './messages.module.css';
import { PayloadPreview } from './payload-preview';
import { topicRows } from './topic-rows';
import { VirtualLines } from './virtual-lines';

/** A tree with this few topics starts with its branches open. */
const FEW_TOPICS = 40;

interface Props {
  entries: TopicEntry[];
  selected?: string;
  isSimulated(topic: string): boolean;
  onSelect(topic: string): void;
}

export function TopicTree({ entries, selected, isSimulated, onSelect }: Props) {
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const rows = topicRows(
    entries,
    (path) => chosen.get(path) ?? (entries.length <= FEW_TOPICS && path !== 'notifications'),
  );
  return (
    <VirtualLines label="Topics" count={rows.length}>
      {(index) => {
        const { path, name, depth, entry, beneath, open } = rows[index]!;
        const Chevron = open ? IconChevronDown : IconChevronRight;
        function choose() {
          if (entry) onSelect(path);
          if (beneath > 0) setChosen(new Map(chosen).set(path, !open));
        }
        return (
          <button
            type="button"
            className={classes.line}
            title={path}
            style={{ paddingLeft: 12 + 16 * depth, gap: 6 }}
            aria-expanded={beneath > 0 ? open : undefined}
            aria-current={path === selected}
            onClick={choose}
          >
            <Chevron size={14} visibility={beneath > 0 ? undefined : 'hidden'} />
            <span className={classes.level}>{name || <em>empty</em>}</span>
            {depth === 0 && isSimulated(path) && <SimulatedBadge />}
            {entry && <PayloadPreview {...entry.last} />}
            <small>
              {beneath > 0 ? plural(beneath, 'topic') : entry!.count > 0 ? plural(entry!.count, 'message') : 'retained'}
            </small>
          </button>
        );
      }}
    </VirtualLines>
  );
}
