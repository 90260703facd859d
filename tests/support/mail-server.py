"""aiosmtpd on loopback: with STARTTLS, with TLS, and plain. It prints its ports, then each mail as Python reads it."""

import asyncio
import email
import email.policy
import json
import ssl
import sys

from aiosmtpd.smtp import SMTP, AuthResult


class Printer:
    async def handle_DATA(self, _server, _session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        headers = {name.lower(): str(value) for name, value in mail.items()}
        print(json.dumps({"to": envelope.rcpt_tos, "headers": headers, "text": mail.get_content()}), flush=True)
        return "250 OK"


async def main(certificate, key, password):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)

    def check(_server, _session, _envelope, _mechanism, given):
        return AuthResult(success=given.password == password.encode(), handled=False)

    async def listen(wrap=None, **options):
        def serve():
            return SMTP(Printer(), hostname="localhost", authenticator=check, **options)

        server = await asyncio.get_running_loop().create_server(serve, "127.0.0.1", 0, ssl=wrap)
        return server.sockets[0].getsockname()[1]

    ports = {
        "starttls": await listen(tls_context=tls, require_starttls=True, auth_required=True),
        "tls": await listen(tls, auth_require_tls=False),
        "none": await listen(),
    }
    print(json.dumps(ports), flush=True)
    await asyncio.Event().wait()


asyncio.run(main(*sys.argv[1:]))
