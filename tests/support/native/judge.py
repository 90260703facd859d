"""What `aioesphomeapi`, ESPHome's own client, makes of a board on loopback: `judge.py PORT [KEY]`, as JSON."""

import asyncio
import json
import sys

from aioesphomeapi import APIClient, APIConnectionError
from aioesphomeapi.model import COMPONENT_TYPE_TO_INFO

KINDS = {info: kind for kind, info in COMPONENT_TYPE_TO_INFO.items()}


async def ask(port, key=None):
    client = APIClient("127.0.0.1", int(port), None, noise_psk=key)
    try:
        await client.connect(login=True)
    except APIConnectionError as error:
        return {"refusal": type(error).__name__}
    info, entities, actions = await client.device_info_and_list_entities()
    states = {}
    awaited = {(entity.key, entity.device_id) for entity in entities if KINDS[type(entity)] not in ("button", "event")}
    client.subscribe_states(lambda state: states.setdefault((state.key, state.device_id), state.to_dict()))
    async with asyncio.timeout(10):
        while awaited - states.keys():
            await asyncio.sleep(0.02)
    await client.disconnect()
    return {
        "info": info.to_dict(),
        "entities": [
            {**entity.to_dict(), "kind": KINDS[type(entity)], "state": states.get((entity.key, entity.device_id))}
            for entity in entities
        ],
        "actions": [action.to_dict() for action in actions],
    }


print(json.dumps(asyncio.run(ask(*sys.argv[1:]))).replace("NaN", "null"))
