"""What a failed call to a model server means for people: its cause, and the way out."""

import re
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import urlsplit

from bot.ports.models import ModelError, Usage
from bot.rules.values import clean, shorten

_OVERLOADED = 529
_DETAIL_CHARS = 300
_OTHER_MODEL = "choose another model in MOOT_MODEL or MOOT_JUDGE_MODEL"

# Servers report these under a general 400, 429 or 500, and only some of them with a code.
_NO_CREDIT = re.compile(
    r"credit balance|insufficient_quota|spend_limit_reached|usage limits|billing_", re.IGNORECASE
)
_TOO_LONG = re.compile(
    r"prompt is too long|context[ _](length|size|window)|input token count.{0,40}exceeds", re.IGNORECASE
)
_NO_WEB = re.compile(r"web[ _](search|fetch).{0,80}(not enabled|disabled|not support)", re.IGNORECASE)
_WORKSPACE = re.compile(r"anthropic-workspace-id|workspace .{0,80}not found", re.IGNORECASE)
_RETENTION = re.compile(r"retention", re.IGNORECASE)


@dataclass(frozen=True)
class Failures:
    """The errors of one model on one server. They go to a chat thread, so none shows the key or the URL.

    Attributes:
        server: What people call it, as it begins a sentence.
        prefix: Of its settings, such as ANTHROPIC in ANTHROPIC_API_KEY.
    """

    server: str
    prefix: str
    model: str
    key: str = field(repr=False)

    def check_settings(self, base_url: str, workspace: str = "") -> None:
        """Catch what an HTTP library would report obscurely, or with the key in its message."""
        if not re.fullmatch(r"[!-~]*", self.key):
            raise ModelError(f"{self.prefix}_API_KEY holds a space or an unusual character. Copy it again.")
        if not re.fullmatch(r"[!-~]*", workspace):
            raise self._wrong_workspace()
        try:
            url = urlsplit(base_url)
            usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            usable = False
        if not usable or not base_url.isprintable():
            raise ModelError(
                f"{self.prefix}_BASE_URL is not a web address. Give it as http://HOST:PORT/PATH."
            )

    def of_status(self, status: int, detail: str, code: str = "") -> ModelError:
        """`detail` is the server's own message, and `code` whatever type or code came with it."""
        said = f"{code} {detail}"
        if status == HTTPStatus.UNAUTHORIZED and not self.key:
            return self.no_key()
        if status == HTTPStatus.UNAUTHORIZED:
            return ModelError(
                f"{self.server} rejected the API key. Set {self.prefix}_API_KEY to a valid one."
            )
        if status == HTTPStatus.PAYMENT_REQUIRED or _NO_CREDIT.search(said):
            return ModelError(
                f"{self.server} says that the account has no credit, or has reached its spending limit. "
                "Add credit or raise the limit."
            )
        if _WORKSPACE.search(said):
            return self._wrong_workspace()
        if status == HTTPStatus.NOT_FOUND:
            return self.unknown_model()
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return self._passing("has put a rate limit on this key")
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or _TOO_LONG.search(said):
            return self.too_long()
        if status == HTTPStatus.BAD_REQUEST and _RETENTION.search(said):
            return ModelError(
                f"{self.model} requires data retention, which this organisation has turned off. "
                f"Turn it on, or {_OTHER_MODEL}; claude-opus-5-5 has no such rule."
            )
        if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN) and _NO_WEB.search(said):
            return ModelError(
                f"{self.server} does not offer web search to this key. "
                "Turn it on for the organisation, or start debates with --web off."
            )
        if status == _OVERLOADED:
            return self._passing("is overloaded")
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in (408, 409):
            return self._passing(f"is down or busy (HTTP {status})")
        shown = shorten(clean(detail.replace(self.key, "[key]") if self.key else detail), _DETAIL_CHARS)
        reason = f"HTTP {status}: {shown}" if shown else f"HTTP {status}"
        if status == HTTPStatus.FORBIDDEN:
            return ModelError(
                f"{self.server} does not let this key use {self.model} ({reason}). "
                f"Check the permissions of {self.prefix}_API_KEY, or {_OTHER_MODEL}."
            )
        return ModelError(
            f"{self.server} rejected the request for {self.model} ({reason}). "
            f"Check {self.prefix}_BASE_URL, or {_OTHER_MODEL}."
        )

    def no_key(self) -> ModelError:
        return ModelError(f"{self.server} needs an API key. Set {self.prefix}_API_KEY.")

    def unknown_model(self) -> ModelError:
        return ModelError(
            f"{self.server} has no model “{self.model}”. "
            f"Check the id in MOOT_MODEL or MOOT_JUDGE_MODEL, and {self.prefix}_BASE_URL."
        )

    def unusable(self, why: str) -> ModelError:
        return ModelError(f"{self.model} {why}, so {_OTHER_MODEL}.")

    def unreachable(self) -> ModelError:
        return ModelError(
            f"{self.server} is down or cannot be reached. Check the network and {self.prefix}_BASE_URL.",
            transient=True,
        )

    def too_slow(self, seconds: float) -> ModelError:
        return ModelError(
            f"{self.model} gave no answer within {seconds:g} seconds. Try again, or {_OTHER_MODEL}.",
            transient=True,
        )

    def incomplete(self, usage: Usage | None = None) -> ModelError:
        return ModelError(
            f"{self.server} sent an incomplete or unreadable reply. "
            f"Try again; if it goes on, check {self.prefix}_BASE_URL and any proxy.",
            transient=True,
            usage=usage,
        )

    def refused(self, category: str | None, usage: Usage) -> ModelError:
        kind = f" (category: {shorten(clean(category), 40)})" if category else ""
        return ModelError(
            f"{self.model} refused to answer{kind}. Reword the question, or {_OTHER_MODEL}.", usage=usage
        )

    def cut_off(self, usage: Usage) -> ModelError:
        return ModelError(
            f"The answer from {self.model} was cut off at its length limit. Try again, or {_OTHER_MODEL}.",
            usage=usage,
        )

    def too_long(self, usage: Usage | None = None) -> ModelError:
        return ModelError(
            f"The debate does not fit in the context window of {self.model}. "
            "Lower MOOT_EVIDENCE_CHARS, use fewer rounds, or use a model with a larger context.",
            too_long=True,
            usage=usage,
        )

    def web_down(self, usage: Usage) -> ModelError:
        return ModelError(
            "Web search is down or busy. Try again in a few minutes.", transient=True, usage=usage
        )

    def _wrong_workspace(self) -> ModelError:
        return ModelError(
            f"{self.server} needs the id of a workspace that this key may use. "
            "Set ANTHROPIC_WORKSPACE_ID to one from the Claude Console, under Settings → Workspaces."
        )

    def _passing(self, cause: str) -> ModelError:
        return ModelError(f"{self.server} {cause}. Try again in a few minutes.", transient=True)
