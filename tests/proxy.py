"""A relay on loopback between the product and the real server, for breaking the line between them."""

import socket
import struct
from contextlib import suppress
from dataclasses import replace
from threading import Event, Thread
from urllib.parse import urlsplit

BOLT_COMMIT = b"\x00\x02\xb0\x12\x00\x00"


class Proxy:
    def __init__(self, address):
        target = urlsplit(address.uri)
        self._target = target.hostname, target.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._flowing = Event()
        self._flowing.set()
        self._refusing = False
        self._forgotten = {}
        self.connections = 0
        self.address = replace(address, uri=f"bolt://127.0.0.1:{self._listener.getsockname()[1]}")
        # Called with what a client sends. If it returns True, the server gets it but its reply is lost.
        self.loses_reply_to = lambda data: False

    def __enter__(self):
        Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.mend()
        self.cut()
        _close(self._listener)

    def cut(self):
        """As if the server had died."""
        self._refusing = True
        while self._sockets:
            _close(self._sockets.pop())

    def stall(self):
        """As if the server were frozen: connections stay open, and nothing comes back."""
        self._flowing.clear()

    def forget(self, *, silently):
        """As a firewall does with idle connections: what they send next is swallowed, or met with a reset."""
        self._forgotten |= dict.fromkeys(self._sockets, silently)

    def mend(self):
        self._refusing = False
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                if self._refusing:
                    _close(client)
                    continue
                server = socket.create_connection(self._target)
                self._sockets += client, server
                self.connections += 1
                doomed = Event()
                for source, sink in ((client, server), (server, client)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    Thread(
                        target=self._relay, args=(source, sink, source is client, doomed), daemon=True
                    ).start()

    def _relay(self, source, sink, from_client, doomed):
        with suppress(OSError):
            while (data := source.recv(65536)) and not doomed.is_set():
                self._flowing.wait()
                if self._forgotten.get(source):
                    continue
                if source in self._forgotten:
                    source.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    source.close()
                    break
                if from_client and self.loses_reply_to(data):
                    doomed.set()
                sink.sendall(data)
        _close(source)
        _close(sink)


def _close(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
