/** The query parameter that names the definition whose editor is open. */
export const EDITOR_PARAM = 'design';

export const definitionEditorPath = (name: string) =>
  `/admin/deviceDefinitions?${new URLSearchParams({ [EDITOR_PARAM]: name })}`;
