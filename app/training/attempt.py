"""The latest automatic training. It is kept beside the models, so that every worker and replica knows it."""

from datetime import UTC, datetime, timedelta
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from venuerec.app.training.folder import ModelFolder
from venuerec.app.training.schedule import Reason
from venuerec.loaders.atomic import replacing

FILE = "training.json"
# After a success it rests for some multiple of the time that it took, so that it is mostly idle.
REST = 5
SHORTEST_REST, LONGEST_REST = timedelta(minutes=1), timedelta(minutes=15)
LONGEST_RETRY = timedelta(hours=1)

State = Literal["off", "idle", "waiting", "training", "failed"]


class Attempt(BaseModel):
    state: State = "idle"
    models: dict[str, Reason] = Field({}, description="What is being trained, or still has to be, and why.")
    message: str | None = Field(None, description="Why it is off, is waiting or has failed.")
    started_at: datetime | None = None
    ended_at: datetime | None = None
    failures: int = Field(0, description="In a row.")
    not_before: datetime | None = Field(None, description="The earliest that another training may start.")

    @classmethod
    def read(cls, folder: ModelFolder) -> Self:
        try:
            return cls.model_validate_json((folder.path / FILE).read_bytes())
        except (OSError, ValidationError):
            return cls()

    def save(self, folder: ModelFolder) -> None:
        with replacing(folder.path / FILE) as file:
            file.write(self.model_dump_json(indent=2).encode())

    def begun(self, models: dict[str, Reason]) -> "Attempt":
        return Attempt(state="training", models=models, started_at=datetime.now(UTC), failures=self.failures)

    def succeeded(self) -> "Attempt":
        now = datetime.now(UTC)
        rest = min(max(REST * (now - (self.started_at or now)), SHORTEST_REST), LONGEST_REST)
        return Attempt(started_at=self.started_at, ended_at=now, not_before=now + rest)

    def failed(self, message: str) -> "Attempt":
        now, rest = datetime.now(UTC), min(SHORTEST_REST * 2 ** min(self.failures, 20), LONGEST_RETRY)
        ended = {"ended_at": now, "not_before": now + rest, "failures": self.failures + 1}
        return self.model_copy(update={"state": "failed", "message": message, **ended})

    def waiting(self, models: dict[str, Reason], message: str) -> "Attempt":
        return self.model_copy(update={"state": "waiting", "models": models, "message": message})

    def idle(self) -> "Attempt":
        return Attempt(started_at=self.started_at, ended_at=self.ended_at, not_before=self.not_before)
