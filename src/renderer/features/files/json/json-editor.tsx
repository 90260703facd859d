import { outlineJson } from '@shared/source-code/json-outline';
import { applyEdits } from '@shared/source-code/sequence';
import { StructureFrame } from '../editor/structure-frame';
import { useStructure, type StructuredEditorProps } from '../editor/structured-editing';
import classes from './json.module.css';
import { JsonRow } from './json-row';

export default function JsonEditor(props: StructuredEditorProps) {
  const { text, showCode } = props;
  const editing = useStructure(props, outlineJson);
  return (
    <StructureFrame editing={editing} showCode={showCode}>
      {(root) => (
        <div className={classes.tree}>
          <JsonRow
            node={root}
            label="the file"
            depth={0}
            text={text}
            edit={(edits) => editing.change(applyEdits(text, edits))}
          />
        </div>
      )}
    </StructureFrame>
  );
}
