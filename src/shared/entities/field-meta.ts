/** What a field's `.meta({...})` may say. It survives into JSON Schema, from which forms and OpenAPI are made. */
export interface FieldMeta {
  label?: string;
  hint?: string;
  /** Fields with the same group are shown together under that heading. */
  group?: string;
  /** Form columns that the field spans. */
  size?: 1 | 2;
  /** Not editable once the record exists. The id field is so unless it says otherwise. */
  static?: boolean;
  /** A masked input; the value stays out of lists, events and notifications. */
  secret?: boolean;
  /** Accepted but never returned, like a password. */
  writeOnly?: boolean;
  /** A top-level field that can hold code, or a secret that nothing marks. Only admins get it, set it or search by it. */
  adminOnly?: boolean;
  /** Set by the core: shown, never edited. */
  readOnly?: boolean;
  /** Left out of generated forms. */
  hidden?: boolean;
  multiline?: boolean;
  monospace?: boolean;
  /** What a record field calls its keys in the "Add field" dialog. */
  keyName?: string;
  /** Further headings that mean this field in an imported file. */
  headings?: string[];
  /** Matched by the free words of a search. */
  search?: boolean;
  /** The value (or each value of a list) is the id of a record of this entity, which cannot then be deleted. */
  refersTo?: string;
  /** As `refersTo`, it follows a rename, but the record may be missing or be deleted. */
  belongsTo?: string;
  /** Disabled until this sibling field is set, or holds `dependsOnValue`. */
  dependsOn?: string;
  dependsOnValue?: string | number | boolean;
  /** In a form only while this sibling field holds one of the values. It is emptied when that changes. */
  shownWhen?: { field: string; is: readonly string[] };
  /**
   * A dropdown filled from an API address. `{field}` stands for a sibling's value. The answer is a list of
   * strings, or a page of items of which `field` (by default `id`) is offered.
   */
  generateOptions?: { url: string; field?: string };
}

declare module 'zod' {
  interface GlobalMeta extends FieldMeta {}
}
