"""The operator's settings, from the environment or `.env`."""

import re
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.ports.models import EVIDENCE_CHARS
from bot.rules.topic.policy import Policy

_SOURCES = SettingsConfigDict(
    env_file=".env",
    env_file_encoding="utf-8-sig",
    env_ignore_empty=True,
    extra="ignore",
    str_strip_whitespace=True,
)
_ADDRESS = re.compile(r"(?:(?P<host>[\w.-]*|\[[0-9a-fA-F:]+\]):)?(?P<port>[0-9]{1,5})")


class SettingsError(Exception):
    """A setting is wrong; the message says which, and how to mend it."""


class _PolicySettings(BaseSettings, Policy):
    model_config = SettingsConfigDict(**_SOURCES) | SettingsConfigDict(env_prefix="MOOT_", frozen=True)


class Settings(BaseSettings):
    """Each field is the variable of the same name in capitals."""

    model_config = _SOURCES

    moot_database_url: str = Field("", description="Default: a SQLite file in the user's data folder.")
    moot_model: str = Field(
        "",
        description="anthropic:ID, openai:ID, local, local:REPO_OR_GGUF, or none. "
        "Default: Claude if ANTHROPIC_API_KEY is set, else local.",
    )
    moot_judge_model: str = Field("", description="The model that rules. Default: MOOT_MODEL if that is set.")
    moot_evidence_chars: int = Field(
        EVIDENCE_CHARS,
        ge=1_000,
        le=2_000_000,
        description="Characters of evidence in one prompt. For a server with a 16K context, set 24000.",
    )
    moot_embedding_model: str = Field(
        "Xenova/all-MiniLM-L6-v2",
        description="Finds records by meaning: a Hugging Face repository or a folder in ONNX form, or none.",
    )
    moot_model_dir: str = Field(
        "", description="Where converted local models are kept. Default: the user's cache folder."
    )
    anthropic_api_key: SecretStr = Field(SecretStr(""), description="The key for Claude.")
    anthropic_workspace_id: str = Field("", description="For a key that is not scoped to one workspace.")
    anthropic_base_url: str = Field("", description="For a gateway in front of the Claude API.")
    openai_base_url: str = Field(
        "", description="An OpenAI-compatible server, such as http://localhost:11434/v1."
    )
    openai_api_key: SecretStr = Field(SecretStr(""), description="Its key, if it needs one.")
    slack_bot_token: SecretStr = Field(SecretStr(""), description="The bot token, xoxb-…")
    slack_app_token: SecretStr = Field(
        SecretStr(""), description="The app-level token for Socket Mode, xapp-…"
    )
    slack_signing_secret: SecretStr = Field(
        SecretStr(""), description="For Slack over HTTP: the app's Signing Secret."
    )
    moot_http_address: str = Field(
        "", description="PORT (on loopback) or HOST:PORT for Slack over HTTP. Default: Socket Mode."
    )
    moot_public_url: str = Field(
        "", description="Where Slack reaches MOOT_HTTP_ADDRESS, such as https://moot.example.com."
    )
    slack_client_id: str = Field("", description="For several Slack workspaces: the app's Client ID.")
    slack_client_secret: SecretStr = Field(SecretStr(""), description="Its Client Secret.")
    moot_slack_workspaces: str = Field(
        "", description="The ids of the Slack workspaces that may install Moot, comma-separated."
    )
    moot_secret_key: SecretStr = Field(
        SecretStr(""), description="Encrypts their tokens. Make one with: openssl rand -base64 32"
    )
    slack_api_url: str = Field("https://slack.com/api/", description="For GovSlack and tests.")
    discord_token: SecretStr = Field(SecretStr(""), description="The Discord bot's token.")
    moot_agent_token: SecretStr = Field(
        SecretStr(""), description="For `moot mcp` on stdio: the agent's token."
    )
    moot_model_slots: int = Field(32, ge=1, le=2000, description="Model jobs that one process runs at once.")
    moot_retention_days: int = Field(
        0, ge=0, le=36_500, description="Erase a finished debate and its record after so many days. 0: never."
    )
    moot_monitor_address: str = Field(
        "", description="PORT (on loopback) or HOST:PORT for /healthz, /readyz and /metrics. Default: off."
    )
    moot_log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="debug, info, warning or error."
    )
    moot_log_format: Literal["text", "json"] = Field(
        "text", description="text, or json for one object a line."
    )

    @field_validator("moot_log_level", "moot_log_format", mode="before")
    @classmethod
    def _in_any_case(cls, word: str) -> str:
        return word.strip().lower()

    @field_validator("moot_monitor_address", "moot_http_address")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        if address and not host_and_port(address):
            raise PydanticCustomError("address", "Give a port, such as 9464, or HOST:PORT")
        return address

    @field_validator("moot_public_url")
    @classmethod
    def _is_https(cls, url: str, info: ValidationInfo) -> str:
        if _over_http(info) and url and not re.fullmatch(r"https://[^\s/?#]+[^\s?#]*", url):
            raise PydanticCustomError("url", "Slack needs an address such as https://moot.example.com")
        return url.rstrip("/")

    @field_validator("moot_slack_workspaces")
    @classmethod
    def _are_workspace_ids(cls, ids: str, info: ValidationInfo) -> str:
        found = ids.upper().replace(",", " ").split()
        if _over_http(info) and not all(re.fullmatch(r"T[A-Z0-9]+", each) for each in found):
            raise PydanticCustomError("ids", "Give workspace ids such as T0123ABCD, with commas between them")
        return ",".join(found)

    @field_validator("moot_secret_key")
    @classmethod
    def _is_a_key(cls, key: SecretStr, info: ValidationInfo) -> SecretStr:
        if _over_http(info) and key and not re.fullmatch(r"[A-Za-z0-9+/_-]{43}=", key.get_secret_value()):
            raise PydanticCustomError("key", "Make one with: openssl rand -base64 32")
        return key

    @property
    def slack_workspaces(self) -> list[str]:
        return self.moot_slack_workspaces.replace(",", " ").split()

    @property
    def installs_by_oauth(self) -> bool:
        return bool(self.moot_http_address and (self.moot_slack_workspaces or self.slack_client_id))

    @property
    def http_address(self) -> tuple[str, int] | None:
        return host_and_port(self.moot_http_address)

    @property
    def monitor_address(self) -> tuple[str, int] | None:
        return host_and_port(self.moot_monitor_address)

    @property
    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr) and value]

    @property
    def uses_slack(self) -> bool:
        return any(self.slack_needs.values())

    @property
    def slack_needs(self) -> dict[str, bool]:
        """The variables that the chosen way of reaching Slack needs, and whether each is set."""
        names = ["slack_bot_token", "slack_app_token"]
        if self.installs_by_oauth:
            names = ["slack_signing_secret", "slack_client_id", "slack_client_secret"]
            names += ["moot_http_address", "moot_slack_workspaces", "moot_secret_key"]
        elif self.moot_http_address:
            names = ["slack_bot_token", "slack_signing_secret", "moot_http_address"]
        return {name.upper(): bool(getattr(self, name)) for name in names}

    @property
    def database_url(self) -> str:
        return self.moot_database_url or f"sqlite:///{user_data_path('moot') / 'moot.db'}"

    @property
    def model_dir(self) -> Path:
        return (
            Path(self.moot_model_dir).expanduser()
            if self.moot_model_dir
            else user_cache_path("moot") / "models"
        )


def _over_http(info: ValidationInfo) -> bool:
    """Without MOOT_HTTP_ADDRESS the other hosting settings are not used, so they must stop nothing."""
    return bool(info.data.get("moot_http_address"))


def host_and_port(address: str) -> tuple[str, int] | None:
    """Read PORT, which is on loopback, or HOST:PORT."""
    found = _ADDRESS.fullmatch(address)
    if found is None or int(found["port"]) >= 2**16:
        return None
    return (found["host"] or "127.0.0.1").strip("[]"), int(found["port"])


def load() -> tuple[Settings, Policy]:
    try:
        return Settings(), Policy.model_validate(_PolicySettings().model_dump())
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0]).upper().removeprefix("MOOT_")
        raise SettingsError(f"MOOT_{name} is wrong. {fault['msg']}.") from None
    except UnicodeDecodeError:
        raise SettingsError("The .env file is not UTF-8. Save it again as UTF-8.") from None
