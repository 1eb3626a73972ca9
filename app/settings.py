"""Settings: from options, then `VENUEREC_*` variables, then a TOML file."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from venuerec.app.validation import advice_on, describe_faults, or_else
from venuerec.domain.errors import InputError

PREFIX = "VENUEREC_"
# Kubernetes and Docker's links describe a service named venuerec, or venuerec-anything, in such variables.
_FROM_PLATFORM = re.compile(
    PREFIX + r"(.+_)?((SERVICE_(HOST|PORT(_.+)?)|PORT_\d+_(TCP|UDP|SCTP)(_.+)?|ENV_.+)=.*"
    r"|PORT=(tcp|udp|sctp)://.*|NAME=/.*)",
    re.DOTALL,
)


def _listed(value: object) -> object:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


CommaList = Annotated[list[str], NoDecode, BeforeValidator(_listed)]  # in a variable, separated by commas
Name = Annotated[
    str,
    Field(pattern=r"^\w[\w.-]{0,63}$"),
    or_else("use up to 64 letters, digits, dots, dashes and underscores, with no dot or dash first"),
]
TileUrl = Annotated[
    str,
    Field(pattern=r"^https?://(\{s\}\.)?[\w.-]+(:\d+)?/\S+$"),
    or_else("give an address such as https://tiles.example/{z}/{x}/{y}.png"),
]
PageUrl = Annotated[
    str,
    Field(pattern=r"^https?://[^\s@/]+(/\S*)?$"),
    or_else("give an address such as https://graph.example:7473/browser/, with no password in it"),
]


def settings_file() -> Path:
    return Path(
        os.environ.get("VENUEREC_CONFIG") or platformdirs.user_config_path("venuerec") / "config.toml"
    )


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, populate_by_name=True)

    neo4j_uri: str | None = Field(None, validation_alias="NEO4J_URI")
    neo4j_username: str = Field("neo4j", validation_alias="NEO4J_USERNAME")
    neo4j_password: SecretStr = Field(SecretStr(""), validation_alias="NEO4J_PASSWORD")
    neo4j_database: str | None = Field(None, validation_alias="NEO4J_DATABASE")

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("venuerec"))
    dataset: Name = "default"
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("venuerec"))
    maven_mirror: str | None = None
    heap_mb: int | None = Field(None, ge=128)
    page_cache_mb: int | None = Field(None, ge=8)
    import_from_pairs: int = Field(2_000_000, ge=1)

    strategy: str = "cosine"
    weighting: Literal["log", "raw", "binary"] = "log"
    aggregate: Literal["sum", "mean"] = "sum"
    neighbours: Annotated[int, Field(ge=1)] | Literal["all"] = 100
    min_common: int = Field(2, ge=1)
    exact_crowd: int | None = Field(None, ge=2, le=10**12)
    exclude_categories: CommaList = []
    named_only: bool = False
    models: Path | None = None
    training: dict[str, dict[str, int | float]] = {}
    auto_train: bool = True
    geoip: Path | None = None

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(1, ge=1, le=256)
    api_key: SecretStr | None = None
    read_key: SecretStr | None = None
    allowed_hosts: CommaList = []
    cors_origins: CommaList = []
    query_seconds: float = Field(2.5, gt=0, le=3600)
    answer_cache_mb: int = Field(64, ge=0)
    access_log: bool = True

    tile_url: TileUrl | None = None
    tile_credit: str = ""
    tiles: Literal["auto", "ask", "off"] = "auto"
    browser_url: PageUrl | None = None

    @model_validator(mode="after")
    def _tiles_are_credited(self) -> Self:
        if self.tile_url and not self.tile_credit:
            raise ValueError("tile_url needs tile_credit, the words that its provider asks maps to show")
        return self

    def for_dataset(self, name: str | None) -> "Settings":
        """A dataset that is named outright is a local database, whatever NEO4J_URI says."""
        if name is None:
            return self
        return self.model_copy(update={"dataset": load_settings(dataset=name).dataset, "neo4j_uri": None})

    @property
    def keyed(self) -> bool:
        return bool(self.api_key or self.read_key)

    @property
    def dataset_folder(self) -> Path:
        return self.home.expanduser().absolute() / "datasets" / self.dataset

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        file = settings_file()
        stated = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.is_file() else {}
        for key in stated:
            if key.lower() not in cls.model_fields:
                raise InputError(f"{key} in {file} is not a setting; {advice_on(key, cls.model_fields)}.")
        variables = env_settings()
        if _FROM_PLATFORM.fullmatch(f"{PREFIX}PORT={variables.get('port')}"):
            del variables["port"]
        return init_settings, *(InitSettingsSource(settings_cls, each) for each in (variables, stated))


def _refuse_unknown_variables() -> None:
    known = [name.upper() for name in (*Settings.model_fields, "config")]
    for variable, value in os.environ.items():
        name = variable.upper().removeprefix(PREFIX)
        ours = variable.upper().startswith(PREFIX) and not _FROM_PLATFORM.fullmatch(f"{variable}={value}")
        if ours and value and name not in known:
            raise InputError(
                f"{variable} is not a setting; {advice_on(name, known, PREFIX)}.", "Correct it, or unset it."
            )


def load_settings(**options: Any) -> Settings:
    """Options left as None fall through to the environment and the file."""
    _refuse_unknown_variables()
    if os.environ.get("VENUEREC_CONFIG") and not settings_file().is_file():
        raise InputError(
            f"VENUEREC_CONFIG names {settings_file()}, which is not a file.", "Correct the path."
        )
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        raise InputError(
            f"A setting is wrong ({describe_faults(error)}).",
            f"Correct the option, the VENUEREC_ variable or {settings_file()}.",
        ) from None
    except ValueError as error:
        raise InputError(f"The settings cannot be read ({error}).", f"Check {settings_file()}.") from None
