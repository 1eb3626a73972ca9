"""The local server's `neo4j.conf`, and how much memory it gets."""

import json
from dataclasses import dataclass
from pathlib import Path

from venuerec.app.localdb.state import HOST, ServerState
from venuerec.app.memory import MEGABYTE, machine_bytes
from venuerec.app.settings import Settings

BROWSER_STYLE = {
    "node.User": {"caption": "{title}", "color": "#4c8eda", "border-color": "#2870c2"},
    "node.Venue": {"caption": "{title}", "color": "#f79767", "border-color": "#f36924"},
}


@dataclass(frozen=True)
class Memory:
    """Ceilings in megabytes; the server takes only what it comes to need."""

    heap: int
    page_cache: int

    @classmethod
    def suited_to(cls, machine: int, store: int) -> "Memory":
        # A small share at first, as several servers may run at once, yet enough for a load into an
        # empty store. A large store may take up to half the machine.
        return cls(
            heap=max(512, min(max(machine // 12, store), machine // 6, 8192)),
            page_cache=max(128, min(max(machine // 16, store * 3 // 2), machine // 3)),
        )


def choose_memory(store_bytes: int, settings: Settings) -> Memory:
    suited = Memory.suited_to(machine_bytes() // MEGABYTE, store_bytes // MEGABYTE)
    return Memory(settings.heap_mb or suited.heap, settings.page_cache_mb or suited.page_cache)


def write_configuration(home: Path, state: ServerState, memory: Memory) -> None:
    bolt, http = f"{HOST}:{state.bolt_port}", f"{HOST}:{state.http_port}"
    # Even with telemetry off, Browser asks outside hosts for analytics and fonts unless this forbids it.
    browser_policy = (
        "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
        f"worker-src 'self' blob:; frame-ancestors 'none'; connect-src 'self' ws://{bolt} http://{bolt}"
    )
    values = {
        "server.default_listen_address": HOST,
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "server.memory.pagecache.size": f"{memory.page_cache}m",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.security.http_static_content_security_policy_header": browser_policy,
        # Left to itself, Browser captions all venues by `name`, and so leaves the unnamed ones blank.
        "browser.post_connect_cmd": f"style {json.dumps(BROWSER_STYLE)}",
        # By default, even a small database's transaction logs take gigabytes.
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        # Otherwise stopping takes ten seconds, all of them after the data is safe.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }
    lines = ["# Written anew at every start.", *(f"{key}={value}" for key, value in values.items())]
    (home / "conf").mkdir(exist_ok=True)
    (home / "conf" / "neo4j.conf").write_text("\n".join(lines) + "\n", encoding="utf-8")
