import { describeLog } from '@shared/assistant/describe-log';
import { redactor } from '@shared/secrets/redactor';
import { askCommand, type ContextEntry } from '../../ui/assistant-context';
import { arrivalOf, type FeedMessage, type TopicEntry } from './message-feed';

const RECENT = 100;

export const messagesEntry = (
  shown: (FeedMessage | TopicEntry)[],
  isSimulated: (message: FeedMessage) => boolean,
): ContextEntry => ({
  id: 'messages',
  label: 'Recent messages',
  keep: 'end',
  generate() {
    const recent = shown
      .map((each) => ('last' in each ? each.last : each))
      .sort((a, b) => a.id - b.id)
      .slice(-RECENT);
    const lines = recent.map((message) => {
      const { topic, payload } = message;
      const at = arrivalOf(message);
      const text = redactor.text(`${topic}: ${payload}`).replace(/\s*\n\s*/g, ' ⏎ ');
      return `${at ? new Date(at).toISOString() : 'Retained'}${isSimulated(message) ? ' (simulated)' : ''} ${text}`;
    });
    return describeLog([...lines, `(The latest ${recent.length} of ${shown.length} MQTT messages on the screen.)`]);
  },
  generateCommand: () => [askCommand('summarise', 'Sum up the traffic', 'Sum up these messages. What stands out?')],
});
