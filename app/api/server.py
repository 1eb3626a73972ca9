"""Runs the workers under uvicorn."""

import multiprocessing
import os
import signal
import socket
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import asdict
from multiprocessing.process import BaseProcess
from tempfile import TemporaryDirectory
from threading import Thread

import orjson
import uvicorn
from pydantic import SecretStr
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from venuerec.app import progress
from venuerec.app.api.application import create_app
from venuerec.app.api.guard import is_loopback
from venuerec.app.api.logs import LOGGING
from venuerec.app.api.protocol import HttpWithProblems
from venuerec.app.index.capacity import check_capacity
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.app.training.automatic import training_automatically
from venuerec.cypher.address import Address
from venuerec.cypher.index import read_size
from venuerec.cypher.store import open_store
from venuerec.domain.errors import InputError

HANDOVER = "_VENUEREC_WORKER"  # workers are new processes, and get their settings through this variable
SHUTDOWN_SECONDS = 10
HUNG_SECONDS = 15  # uvicorn's own 5 would kill a worker that is only slow to start
ACCEPTS_PER_TURN = 32 if os.name == "posix" else 1
IDLE_SECONDS = 75  # longer than clients and proxies keep a connection, or one could be closed as they use it


@contextmanager
def listening(settings: Settings) -> Iterator[socket.socket]:
    """Takes the port before any slow work, so that a mistake shows at once."""
    if not is_loopback(settings.host) and not settings.keyed:
        raise InputError(
            f"Serving on {settings.host} with no key would open everyone's history to the network.",
            "Set VENUEREC_API_KEY to a long random secret, or serve on 127.0.0.1.",
        )
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    # asyncio turns Nagle's delay off only for sockets that name their protocol.
    with socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((settings.host, settings.port))
        except OSError as error:
            raise InputError(
                f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}.",
                "Choose another with --port or --host.",
            ) from None
        yield listener


def serve_api(
    listener: socket.socket, address: Address, settings: Settings, models: Sequence[str] = ()
) -> None:
    """Returns after Ctrl-C or SIGTERM, once the requests under way are answered.

    Automatic training provides the named `models` too.
    """
    with open_store(address) as graph:
        Recommender(graph, settings)  # refuses a wrong default strategy here, and not in every worker
        check_capacity(read_size(graph), settings.workers)
    handover = {"address": asdict(graph.address), "settings": settings.model_dump()}
    os.environ[HANDOVER] = orjson.dumps(handover, default=_revealed).decode()
    config = uvicorn.Config(
        f"{__name__}:worker",
        factory=True,
        workers=settings.workers,
        log_config=LOGGING,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        http=HttpWithProblems,
        ws="none",
        lifespan="on",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        timeout_worker_healthcheck=HUNG_SECONDS,
        timeout_keep_alive=IDLE_SECONDS,
    )
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    serving = f"Serving on http://{host}:{listener.getsockname()[1]} (the API is under /docs)"
    # uvloop accepts one connection on each socket in a turn, and under overload its turns are slow.
    sockets = [listener, *(listener.dup() for _ in range(ACCEPTS_PER_TURN - 1))]
    training = training_automatically(graph.address, settings, models)
    if settings.workers == 1:
        with suppress(KeyboardInterrupt):
            _Server(config, f"{serving}. Ctrl-C stops.", training).run(sockets)
        return
    progress.note(f"{serving}, once the workers have read the graph. Ctrl-C stops.")
    with TemporaryDirectory(prefix="venuerec-metrics-") as folder, training:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        _supervisor(config, sockets).run()


class _Server(uvicorn.Server):
    """Says that it serves only once it does: reading a large graph takes a while."""

    def __init__(self, config: uvicorn.Config, greeting: str, training: AbstractContextManager[None]) -> None:
        super().__init__(config)
        self._greeting = greeting
        self._training = training
        self._running = ExitStack()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            progress.note(self._greeting)
            self._running.enter_context(self._training)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        with self._running:  # after this, uvicorn lets SIGTERM end the process on the spot
            await super().shutdown(sockets)


def _supervisor(config: uvicorn.Config, sockets: list[socket.socket]) -> Multiprocess:
    """uvicorn takes SIGHUP to mean "restart the workers", and would outlive a closed terminal."""
    kept = {signal.SIGHUP: signal.getsignal(signal.SIGHUP)} if os.name == "posix" else {}
    supervisor = Multiprocess(config, sockets=sockets)
    for number, handler in kept.items():
        signal.signal(number, handler)
    return supervisor


def _end_with(supervisor: BaseProcess) -> None:
    """The workers of a killed command would keep its port."""
    supervisor.join()
    signal.raise_signal(signal.SIGTERM)


def worker() -> ASGIApp:
    if supervisor := multiprocessing.parent_process():
        Thread(target=_end_with, args=[supervisor], daemon=True).start()
    handover = orjson.loads(os.environ[HANDOVER])
    return create_app(Address(**handover["address"]), Settings.model_validate(handover["settings"]))


def _revealed(value: object) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)
