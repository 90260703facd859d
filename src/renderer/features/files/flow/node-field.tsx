import { IconMathFunction, IconQuote } from '@tabler/icons-react';
import { useState } from 'react';
import { setField } from '@shared/files/flow/edit-flow';
import type { FlowField, FlowNode } from '@shared/files/flow/flow';
import { indentAt } from '@shared/source-code/parse-source';
import { reindent, textAt } from '@shared/source-code/sequence';
import { InlineInput } from '../editor/inline-input';
import { SmallButton } from '../editor/small-button';
import { useFlow } from './flow-context';
import classes from './flow.module.css';
import { useSuggestions } from './use-suggestions';

const SHORT_FIELD = 28;

export function NodeField({ field, node }: { field: FlowField; node: FlowNode }) {
  const { source, change } = useFlow();
  const [asCode, setAsCode] = useState(false);
  const isString = field.spelling === 'string';
  const spelling = isString && asCode ? 'code' : field.spelling;
  const offered = useSuggestions(field, node);
  const written = spelling === 'code' ? textAt(source.text, field.span) : field.value;
  // The code is shown without the indent of its place.
  const indent = spelling === 'string' ? '' : indentAt(source.text, field.span.start);
  const value = reindent(written, indent, '');
  const isOnly = node.fields.length === 1 && field.label === node.title.replace('Import', 'Code');

  return (
    <div className={classes.field} data-wide={value.length > SHORT_FIELD || undefined}>
      {!isOnly && <span>{field.label}</span>}
      <InlineInput
        label={field.label}
        value={value}
        isText={spelling !== 'code'}
        suggestions={spelling === 'string' || field.subject === 'object' ? offered : undefined}
        commit={(typed) => typed === value || change(setField(source, field, reindent(typed, '', indent), spelling))}
      />
      {isString && (
        <SmallButton
          label={asCode ? `Write ${field.label} as text` : `Write ${field.label} as code`}
          icon={asCode ? IconQuote : IconMathFunction}
          onClick={() => setAsCode(!asCode)}
        />
      )}
    </div>
  );
}
