"""Links to chat messages, which are read through the platform and never fetched as pages."""

import re
from dataclasses import dataclass, replace

from bot.rules.identity import Actor
from storage.vocabulary import Platform

_LINKS = {
    Platform.SLACK: re.compile(
        r"<?(?P<url>https://(?:[a-z0-9-]{1,63}\.){1,2}slack(?:-gov)?\.com/archives/(?P<channel>\w{1,30})"
        r"(?:/p(?P<message>\d{7,20}))?)/?(?:[?#][^\s<>]*)?>?",
        re.IGNORECASE | re.ASCII,
    ),
    Platform.DISCORD: re.compile(
        r"<?(?P<url>https://(?:\w+\.)?discord(?:app)?\.com/channels/(?:\d{1,20}|@me)/(?P<channel>\d{1,20})"
        r"(?:/(?P<message>\d{1,20}))?)/?(?:[?#][^\s<>]*)?>?",
        re.IGNORECASE | re.ASCII,
    ),
}


@dataclass(frozen=True)
class ThreadLink:
    """`message` is the message's digits as the link has them, or None in a link to a whole channel."""

    platform: Platform
    url: str
    channel: str
    message: str | None


def thread_link(source: object) -> ThreadLink | None:
    for platform, pattern in _LINKS.items():
        if isinstance(source, str) and (found := pattern.fullmatch(source.strip())):
            return ThreadLink(platform, found["url"], found["channel"], found["message"])
    return None


def may_share(asker: Actor, channel: str, *, sealed: bool) -> bool:
    """Whether `asker` may bring a channel's thread into a debate that is held where they ask.

    It must be that very channel, or a public one. A sealed debate's members may come from any channel,
    so it takes only public ones.
    """
    here = replace(asker, member_of=frozenset(), channel=None if sealed else asker.channel)
    return asker.identity.is_person and may_read(here, channel)


def may_read(person: Actor, channel: str) -> bool:
    return person.readable is None or channel in person.readable
