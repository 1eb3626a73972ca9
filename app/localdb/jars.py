"""Neo4j's jars: pinned by checksum, fetched from Maven once per user, and checked before every start."""

import hashlib
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import mkdtemp

from jgo.maven import MavenContext
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_exponential

from venuerec.app import progress
from venuerec.app.localdb.locks import waiting_lock
from venuerec.domain.errors import UnavailableError

DOWNLOAD_THREADS = 4

# jgo's warnings about SHA-1 sums would only repeat our own check.
logging.getLogger("jgo").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Jar:
    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def filename(self) -> str:
        return "-".join(filter(None, (self.artifact, self.version, self.classifier))) + ".jar"

    def matches(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    lines = (files("venuerec.app.localdb") / "jars.txt").read_text(encoding="utf-8").splitlines()
    pins = (line.split() for line in lines if not line.startswith("#"))
    return [Jar(sha256, *coordinates.split(":")) for coordinates, sha256 in pins]


def provide_jars(jars: list[Jar], cache: Path, mirror: str | None) -> Path:
    """The folder that holds these jars, each one intact. What is missing or damaged is fetched."""
    # The whole folder goes on the class path, so each list of jars has its own.
    edition = hashlib.sha256("".join(jar.sha256 for jar in jars).encode()).hexdigest()[:12]
    library = cache / f"neo4j-{edition}"
    if _wanting(jars, library):
        library.mkdir(parents=True, exist_ok=True)
        with waiting_lock(cache / "download.lock", "Waiting for another command to download Neo4j."):
            if wanting := _wanting(jars, library):
                _download_all(wanting, library, mirror)
    return library


def _wanting(jars: list[Jar], library: Path) -> list[Jar]:
    return [jar for jar in jars if not jar.matches(library / jar.filename)]


def _download_all(jars: list[Jar], library: Path, mirror: str | None) -> None:
    partial = library / "partial"
    partial.mkdir(exist_ok=True)
    pool = ThreadPoolExecutor(DOWNLOAD_THREADS)
    try:
        with progress.task("Downloading Neo4j", len(jars)) as advance:
            downloads = {pool.submit(_download, jar, partial, mirror): jar for jar in jars}
            for download in as_completed(downloads):
                download.result().replace(library / downloads[download].filename)
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(partial, ignore_errors=True)


@retry(
    retry=retry_if_exception_type(UnavailableError),
    stop=stop_after_attempt(4),
    wait=wait_exponential(multiplier=0.3),
    reraise=True,
)
def _download(jar: Jar, partial: Path, mirror: str | None) -> Path:
    # jgo takes any file it finds for a whole one, so every attempt gets an empty folder.
    maven = MavenContext(
        repo_cache=Path(mkdtemp(dir=partial)),
        local_repos=[],
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
    )
    release = maven.project(jar.group, jar.artifact).at_version(jar.version)
    try:
        path: Path = release.artifact(classifier=jar.classifier).resolve()
    except RuntimeError as error:
        raise _download_failure(jar, mirror, "it is not there, or access was refused") from error
    except OSError as error:
        # A connection error's own text holds the mirror's address, which may hold a password.
        raise _download_failure(jar, mirror, error.strerror or type(error).__name__) from error
    if not jar.matches(path):
        raise _download_failure(jar, mirror, "its checksum is wrong")
    return path


def _download_failure(jar: Jar, mirror: str | None, reason: str) -> UnavailableError:
    return UnavailableError(
        f"Neo4j's {jar.filename} could not be downloaded from "
        f"{'the mirror' if mirror else 'Maven Central'} ({reason}).",
        "Check the connection and run the command again; it goes on where it stopped. "
        "VENUEREC_MAVEN_MIRROR names another Maven repository, and NEO4J_URI a server you already have.",
    )
