import type { LiveMessage } from '@shared/broker/bus-socket';
import { withoutColours } from '@shared/text/colours';
import classes from './messages.module.css';

const SHOWN_CHARACTERS = 300;

export function PayloadPreview({ payload, encoding }: LiveMessage) {
  return (
    <span className={classes.payload}>
      {encoding && <em>{encoding} </em>}
      {payload === '' ? <em>empty</em> : withoutColours(payload.slice(0, SHOWN_CHARACTERS))}
    </span>
  );
}
