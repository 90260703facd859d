import type { LiveMessage } from '@shared/broker/bus-socket';
import classes from './messages.module.css';

const SHOWN_CHARACTERS = 300;
// oxlint-disable-next-line no-control-regex
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

export function PayloadPreview({ payload, encoding }: LiveMessage) {
  return (
    <span className={classes.payload}>
      {encoding && <em>{encoding} </em>}
      {payload === '' ? <em>empty</em> : payload.slice(0, SHOWN_CHARACTERS).replace(COLOUR_CODES, '')}
    </span>
  );
}
