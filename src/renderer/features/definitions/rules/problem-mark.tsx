import { IconAlertCircle } from '@tabler/icons-react';
import { isSamePlace, type At } from '@shared/definitions/rules/rule';
import { useEditor } from '../editor/editor-store';
import classes from './rules.module.css';

/** `fault` is one of its settings', which the list of problems leaves to ESPHome. */
export function ProblemMark({ at, fault }: { at?: At; fault?: string }) {
  const message = useEditor(
    ({ problems }) => problems.find((each) => at && each.at && isSamePlace(each.at, at))?.message ?? fault,
  );
  return message ? (
    <IconAlertCircle size={16} className={classes.mark} role="img" aria-label={message} title={message} />
  ) : null;
}
