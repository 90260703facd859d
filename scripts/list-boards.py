"""Writes the table of boards, or a file named instead, from the ESPHome that this Python has."""

import json
from pathlib import Path
import sys

from esphome.components.esp32 import boards as esp32
from esphome.components.esp8266 import boards as esp8266
from esphome.const import __version__


def row(board_id, name, variant, pin_tables):
    # A board may stand for another's table.
    pins = pin_tables.get(board_id, {})
    while isinstance(pins, str):
        pins = pin_tables[pins]
    facts = {"id": board_id, "name": name, "variant": variant.lower(), "pins": pins}
    if esp32.STANDARD_BOARDS.get(variant) == board_id:
        facts["isStandard"] = True
    return f"    {json.dumps(facts, separators=(',', ':'))},"


rows = [row(key, board["name"], board["variant"], esp32.ESP32_BOARD_PINS) for key, board in esp32.BOARDS.items()]
rows += [row(key, board["name"], "esp8266", esp8266.ESP8266_BOARD_PINS) for key, board in esp8266.BOARDS.items()]

target = sys.argv[1] if sys.argv[1:] else Path(__file__).parent / "../src/shared/definitions/boards/board-table.ts"
Path(target).write_text(f"""// Made by scripts/list-boards.py from ESPHome {__version__}. Do not edit.

export interface BoardRow {{
  id: string;
  name: string;
  variant: string;
  pins: Record<string, number>;
  /** ESPHome takes it for a file that names only the variant. */
  isStandard?: true;
}}

/** A function, so that nothing is built until a board is asked for. A board's own names beat `commonPins`. */
export const boardTable = (): {{ commonPins: Record<'esp32' | 'esp8266', BoardRow['pins']>; rows: BoardRow[] }} => ({{
  commonPins: {{
    esp32: {json.dumps(esp32.ESP32_BASE_PINS)},
    esp8266: {json.dumps(esp8266.ESP8266_BASE_PINS)},
  }},
  rows: [
{chr(10).join(sorted(rows))}
  ],
}});
""")
