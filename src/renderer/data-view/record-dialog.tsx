import { fieldsOf, type FieldSchema } from '@shared/entities/description';
import { FormDialog, type FormDialogProps } from '../ui/form-dialog';

const COLUMN = 350;
const COLUMN_MARGIN = 30;
const FRAME = 50;

interface Props extends Omit<FormDialogProps, 'size'> {
  /** A form with few, plain fields gets one column. */
  schema: FieldSchema;
  wide?: boolean;
}

export function RecordDialog({ schema, wide, ...props }: Props) {
  const fields = fieldsOf(schema).map(([, field]) => field);
  const twoColumns = wide || fields.length > 4 || fields.some((field) => field.type === 'object' || field.size === 2);
  return <FormDialog {...props} size={twoColumns ? 2 * COLUMN + COLUMN_MARGIN + FRAME : COLUMN + 2 * FRAME} />;
}
