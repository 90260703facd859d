import dayjs from 'dayjs';
import { SimulatedBadge } from '../../ui/simulated-badge';
import type { FeedMessage } from './message-feed';
import classes from './messages.module.css';
import { PayloadPreview } from './payload-preview';
import { VirtualLines } from './virtual-lines';

/** Past this, the user is reading older messages, which new ones would push away. */
const READING_PIXELS = 60;

interface Props {
  messages: FeedMessage[];
  selectedId?: number;
  isSimulated(message: FeedMessage): boolean;
  onSelect(message: FeedMessage): void;
  onScrollAway(): void;
}

export function FeedList({ messages, selectedId, isSimulated, onSelect, onScrollAway }: Props) {
  return (
    <VirtualLines label="Messages" count={messages.length} onScroll={(top) => top > READING_PIXELS && onScrollAway()}>
      {(index) => {
        const message = messages[index]!;
        return (
          <button
            type="button"
            className={classes.line}
            aria-current={message.id === selectedId}
            onClick={() => onSelect(message)}
          >
            <time>{dayjs(message.at).format('HH:mm:ss.SSS')}</time>
            <span className={classes.topic}>{message.topic}</span>
            <PayloadPreview {...message} />
            {isSimulated(message) && <SimulatedBadge />}
          </button>
        );
      }}
    </VirtualLines>
  );
}
