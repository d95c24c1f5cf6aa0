"""A stand-in for Heroku's router: it ends TLS and closes connections that fall silent."""

import asyncio
import re
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress

REQUEST_LINE = re.compile(rb"\A((?:GET|POST) \S+ HTTP/1\.1\r\n)")


@contextmanager
def router(port, folder, idle_seconds):
    """Yields its https address and a list with the first line of each connection that it cut."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=router"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    loop, cut = asyncio.new_event_loop(), []

    async def relay(outer_reader, outer_writer):
        inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
        chunks = []

        async def copy(reader, writer):
            with suppress(OSError):
                while data := await reader.read(65536):
                    chunks.append(data)
                    idle.reschedule(loop.time() + idle_seconds)
                    writer.write(REQUEST_LINE.sub(rb"\1X-Forwarded-Proto: https\r\n", data))
            writer.close()

        try:
            async with asyncio.timeout(idle_seconds) as idle:
                await asyncio.gather(
                    copy(outer_reader, inner_writer), copy(inner_reader, outer_writer)
                )
        except TimeoutError:
            cut.extend(chunk.partition(b"\r\n")[0].decode() for chunk in chunks[:1])
        outer_writer.transport.abort()
        inner_writer.transport.abort()

    async def close():
        listener.close()
        await asyncio.gather(
            *asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True
        )

    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    start = asyncio.start_server(relay, "127.0.0.1", 0, ssl=tls)
    listener = asyncio.run_coroutine_threadsafe(start, loop).result()
    try:
        yield f"https://127.0.0.1:{listener.sockets[0].getsockname()[1]}", cut
    finally:
        asyncio.run_coroutine_threadsafe(close(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
