import { useInputProps, type FieldProps } from '../../form/form-context';
import { BoardSelect } from './board-select';
import { NO_HARDWARE, useHardware } from './use-hardware';

/** A definition's board in its form. */
export function BoardField(props: FieldProps) {
  const input = useInputProps(props);
  const { data = NO_HARDWARE, error } = useHardware();
  return (
    <BoardSelect
      {...input}
      error={input.error ?? error?.message}
      stored={data}
      value={props.value ? String(props.value) : null}
      onChange={props.onChange}
    />
  );
}
