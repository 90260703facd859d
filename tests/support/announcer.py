"""Answers mDNS for made-up boards with zeroconf. See announcer.ts."""

import json
import socket
import sys
import threading

from zeroconf import DNSIncoming, ServiceInfo, Zeroconf

GROUP = ("224.0.0.251", 5353)
address = sys.argv[1]
zeroconf = Zeroconf(interfaces=[address])
queries, canned = [], []

tap = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
tap.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
tap.bind(GROUP)
tap.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(GROUP[0]) + socket.inet_aton(address))
tap.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(address))
tap.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_LOOP, 0)


def watch():
    while True:
        data = tap.recv(65535)
        packet = DNSIncoming(data)
        if packet.is_query():
            queries.append({"bytes": len(data), "names": [question.name for question in packet.questions]})
            while canned:
                tap.sendto(bytes.fromhex(canned.pop(0)), GROUP)


threading.Thread(target=watch, daemon=True).start()
print("true", flush=True)
for line in sys.stdin:
    request, answer = json.loads(line), True
    for board in request.get("announce", []):
        service = ServiceInfo(
            board["type"],
            f"{board['hostname']}.{board['type']}",
            port=board["port"],
            properties=board["txt"],
            server=f"{board['hostname']}.local.",
            parsed_addresses=[board["address"]],
            host_ttl=board["ttl"],
        )
        # Straight into the registry: like a board that started long ago, it speaks only when asked.
        zeroconf.registry.async_update(service)
    canned.extend(request.get("answerWith", []))
    if "queries" in request:
        answer = [queries.pop(0) for _ in range(len(queries))]
    print(json.dumps(answer), flush=True)
