import { useNavigate } from 'react-router';
import { type FieldSchema } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { encodeFilePath } from '@shared/files/files';
import { capitalise } from '@shared/text/capitalise';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { RecordDialog } from '../../data-view/record-dialog';
import { startingValue } from '../../form/field-kind';
import { RecordForm } from '../../form/record-form';
import { toast } from '../../ui/toasts';
import { CODE_LISTS } from './code-lists';

const NAME_ONLY: FieldSchema = { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] };

interface Props {
  /** `page`, or for files and folders with their place: `file/notes`. */
  template: string;
  object: string | null;
  onClose(): void;
}

export default function CreateDialog({ template, object, onClose }: Props) {
  const navigate = useNavigate();
  const [type = '', ...folder] = template.split('/');
  const list = Object.values(CODE_LISTS).find(({ entity }) => entity.name === type.toLowerCase().replace(/s?$/, 's'));
  const schema = list?.form.schema('add') ?? NAME_ONLY;
  const singular = list?.entity.singular ?? type;
  const forObject = object && { name: object, object, ...(list === CODE_LISTS.pages && { template: 'admin' }) };

  const save = ({ name, ...options }: Fields) =>
    api('POST templates/:type', { params: { type }, form: { name, data: { options, path: folder.join('/') } } });
  return (
    <RecordDialog title={`New ${singular}`} schema={schema} onClose={onClose}>
      <RecordForm
        inDialog
        mode="add"
        schema={schema}
        initial={{ ...(startingValue(schema) as Fields), ...forObject }}
        customFields={list?.form.customFields}
        keptBy={['create']}
        errorPrefix="Error: "
        save={save}
        onCancel={onClose}
        onSaved={({ name, path }) => {
          toast(`${capitalise(singular)} created`, name);
          if (list) void refresh(list.entity.name);
          void navigate(list ? `/admin/${list.entity.name}` : `/admin/files/${encodeFilePath(path)}`);
        }}
      />
    </RecordDialog>
  );
}
