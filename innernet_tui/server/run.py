"""Running the server until it is told to stop."""

import gc
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable

import uvicorn
from uvicorn.server import HANDLED_SIGNALS

from innernet_tui.engine.engine import Engine
from innernet_tui.engine.folding.run import wait_for_folds
from innernet_tui.errors import InvalidInput
from innernet_tui.server.app import create_app
from innernet_tui.server.lanes import WorkerLanes
from innernet_tui.server.sign_in.settings import ProviderSettings

_KEEP_ALIVE_SECONDS = 75  # longer than clients and proxies keep a connection, so that they are the ones to close it
_SHUTDOWN_SECONDS = 15
# Windows' own loop stops listening when a client resets as it connects. The other takes 512 sockets at most.
_LOOP, _MOST_CONNECTIONS = ("asyncio:SelectorEventLoop", 500) if sys.platform == "win32" else ("auto", None)


def serve(
    engine: Engine,
    host: str,
    port: int,
    announce: Callable[[str], None],
    public_url: str | None = None,
    provider: ProviderSettings | None = None,
) -> None:
    """`announce` gets the URL once requests are being taken. On SIGINT or SIGTERM, those under way are finished."""
    with _listen(host, port) as listener:
        with engine.database.transaction("create"):  # a store that cannot be used is refused now, not at each request
            pass
        logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%dT%H:%M:%S%z")
        logging.getLogger("innernet").setLevel(logging.INFO)
        lanes = WorkerLanes(engine)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        server = uvicorn.Server(
            uvicorn.Config(
                create_app(lanes, public_url or url, provider),
                lifespan="off",
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=True,  # believed only from 127.0.0.1, or from those in FORWARDED_ALLOW_IPS
                http="h11",  # with httptools, which uvicorn takes if it is there, headers have no size limit
                ws="none",
                loop=_LOOP,
                limit_concurrency=_MOST_CONNECTIONS,
                timeout_keep_alive=_KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )
        # uvicorn raises the signal again when it has stopped. These handlers take it then, so the exit is a clean one.
        for number in HANDLED_SIGNALS:
            signal.signal(number, server.handle_exit)
        gc.freeze()
        announce(url)
        server.run([listener])
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fold that is cut short loses nothing
    signal.signal(signal.SIGINT, signal.default_int_handler)
    lanes.close()
    if not server.force_exit:
        wait_for_folds()
    _leave_unfinished_work()


def _leave_unfinished_work() -> None:
    """End the process if a thread is still at work, such as indexing, for a request that nobody waits for any more.

    Python would wait for it to finish. Cutting it short loses nothing, as each transaction is whole or absent.
    """
    deadline = time.monotonic() + 1
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join(max(deadline - time.monotonic(), 0))
            if thread.is_alive():
                logging.shutdown()
                os._exit(0)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(error).partition(" (")[0].rpartition("] ")[2].lower()
        raise InvalidInput(f"Cannot listen on {host} port {port}: {cause}. Choose another --host or --port.") from None
    # asyncio leaves Nagle's algorithm on for a socket made this way, and each reply would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
