import fc from 'fast-check';

/** What YAML 1.1, ESPHome's substitutions, Jinja or C++ would each take for something else. */
export const AWKWARD_PASSWORDS = [
  'pa$$word',
  'x$apn $config_version',
  'a${1 + 1}<% if %>b',
  '1234 #$ab',
  '!secret other',
  '*alias&anchor',
  '01234567',
  '20182018.',
  '22:00:00',
  '        ',
  ` it's "both" \\n `,
  "$&$`$'$1",
  'größe€🙂1',
  '0123456789abcdef'.repeat(4),
];

/** WPA allows 8 to 63 printable ASCII characters. Half are drawn from those with a meaning somewhere. */
export const wifiPassword = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...'$${}!&*#:\'"\\ <%>-|,[]?@`'),
    fc.integer({ min: 32, max: 126 }).map((code) => String.fromCharCode(code)),
  ),
  minLength: 8,
  maxLength: 63,
});
