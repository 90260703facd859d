import { useEffect, useRef } from 'react';
import { BASE_OPTIONS, monaco, useMonacoTheme } from './monaco';

export interface CodeDiffProps {
  original: string;
  modified: string;
  language?: string;
  height?: number | string;
}

export default function MonacoDiff({ original, modified, language, height = '100%' }: CodeDiffProps) {
  const host = useRef<HTMLDivElement>(null);
  useMonacoTheme();
  useEffect(() => {
    const editor = monaco.editor.createDiffEditor(host.current!, {
      ...BASE_OPTIONS,
      readOnly: true,
      hideUnchangedRegions: { enabled: true },
      renderOverviewRuler: false,
    });
    const models = {
      original: monaco.editor.createModel(original, language),
      modified: monaco.editor.createModel(modified, language),
    };
    editor.setModel(models);
    // The diff editor's own label options do not reach the text areas.
    editor.getOriginalEditor().updateOptions({ ariaLabel: 'Before' });
    editor.getModifiedEditor().updateOptions({ ariaLabel: 'After' });
    return () => {
      editor.dispose();
      models.original.dispose();
      models.modified.dispose();
    };
  }, [original, modified, language]);
  return <div ref={host} style={{ height, minHeight: 0, minWidth: 0 }} />;
}
