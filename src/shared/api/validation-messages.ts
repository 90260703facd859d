import type { z } from 'zod';

const CHOICES_NAMED = 20;

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object, with named fields',
  record: 'an object, with named fields',
};

const FORMATS: Record<string, string> = {
  email: 'a valid email address',
  url: 'a web address, such as https://example.com',
  date: 'a day such as 2027-02-28',
  datetime: 'a time such as 2027-02-28T14:30:00Z',
  ipv4: 'an address such as 192.168.1.20',
};

function bound(origin: string, limit: number | bigint, comparison: string): string {
  const unit = { string: 'character', array: 'item' }[origin];
  return unit ? `Must have ${comparison} ${limit} ${unit}${limit === 1 ? '' : 's'}` : `Must be ${comparison} ${limit}`;
}

function oneOf(values: readonly unknown[]): string {
  const named = values.slice(0, CHOICES_NAMED).map((value) => JSON.stringify(value));
  return `Must be ${values.length > 1 ? 'one of ' : ''}${named.join(', ')}${values.length > CHOICES_NAMED ? ', …' : ''}`;
}

/** Words for users, where a schema has none of its own. zod's are for programmers: "Too small: expected string…". */
export const plainMessage: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'Required';
  switch (issue.code) {
    case 'invalid_type':
      return `Must be ${KINDS[issue.expected] ?? issue.expected}`;
    case 'too_small':
      if (issue.input === '' && issue.minimum === 1) return 'Required';
      return bound(issue.origin, issue.minimum, issue.exact ? 'exactly' : issue.inclusive ? 'at least' : 'more than');
    case 'too_big':
      return bound(issue.origin, issue.maximum, issue.exact ? 'exactly' : issue.inclusive ? 'at most' : 'less than');
    case 'invalid_format':
      return FORMATS[issue.format] ? `Must be ${FORMATS[issue.format]}` : 'Is not written as this field needs it';
    case 'not_multiple_of':
      return `Must be a multiple of ${issue.divisor}`;
    case 'invalid_value':
      return oneOf(issue.values);
    case 'unrecognized_keys':
      return `There is no field ${issue.keys.map((key) => `"${key}"`).join(' or ')}`;
    case 'invalid_key':
      return issue.issues[0]?.message ?? 'This name cannot be used';
    case 'invalid_union':
      return Array.isArray(issue.options)
        ? oneOf(issue.options)
        : 'Is none of the values or forms that this field takes';
    default:
      return 'Is not allowed here';
  }
};
