/** The package has no types of its own. */
declare module 'qlobber' {
  export class Qlobber<Value> {
    constructor(options: { separator: string; wildcard_one: string; wildcard_some: string; match_empty_levels: true });
    add(filter: string, value: Value): void;
    remove(filter: string, value: Value): void;
    match(topic: string): Value[];
  }
}
