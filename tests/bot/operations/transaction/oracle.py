"""Who may see what, written from the rules and sharing no code with the gate.

Every text in the state machine holds a canary, a word that occurs nowhere else. Wherever one turns up,
the oracle says whether it may be there.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

PUBLIC, PRIVATE, SHARED = ("general", "random"), "vault", "partners"
PEOPLE, GUEST, ADMIN, PERSONA = ("ana", "ben", "cy", "gus", "adm"), "gus", "adm", "a persona"


@dataclass(eq=False)
class Topic:
    workspace: object
    channel: str
    sealed: bool
    mode: str = "debate"
    id: str = ""
    holders: dict = field(default_factory=lambda: defaultdict(set))

    @property
    def sides(self):
        return ("pro", "con") if self.mode == "debate" else ("voice1", "voice2", "voice3")

    @property
    def roles(self):
        return (*self.sides, "judge", "observer", "conductor")

    def roles_of(self, name):
        return {role for role, names in self.holders.items() if name in names}


@dataclass
class Secret:
    """`readers` is None for what the whole topic may see. `role` is where a signal was sent."""

    topic: Topic
    readers: set | None = None
    role: str = ""
    author: str = ""


class Oracle:
    def __init__(self, blind):
        self.blind = blind
        self.secrets = {}
        self.members = {
            "general": {"ana", "ben", "cy", "adm"},
            "random": {"ana", "cy", GUEST},
            PRIVATE: {"ana", "ben", GUEST},
            SHARED: {"ben", "cy", GUEST},
        }

    def canary(self, topic, **limits):
        word = f"zq{len(self.secrets)}qz"
        self.secrets[word] = Secret(topic, **limits)
        return word

    def found_in(self, text):
        return {word: self.secrets[word] for word in re.findall(r"zq\d+qz", text)}

    def sees(self, name, workspace, where, topic):
        """`where` is a channel, or None for their DM."""
        if workspace != topic.workspace:
            return False
        if topic.sealed:
            return bool(topic.roles_of(name))
        if where == topic.channel or (where is None and name in self.members[topic.channel]):
            return True
        return topic.channel in PUBLIC and name != GUEST and where != SHARED

    def hand_on(self, topic, role, name, cursor):
        topic.holders[role] = {name}
        for secret in self.secrets.values():
            if secret.topic is topic and secret.role == role:
                secret.readers = set() if cursor == "head" else {name}

    def leaks_to_person(self, text, name, workspace, where):
        return [
            word
            for word, secret in self.found_in(text).items()
            if not self.sees(name, workspace, where, secret.topic)
            or (secret.readers is not None and name not in secret.readers)
            or (secret.role and name not in secret.topic.holders[secret.role])
            or (secret.author not in ("", name) and word in self.blind())
        ]

    def leaks_to_channel(self, text, workspace, channel):
        return [
            word
            for word, secret in self.found_in(text).items()
            if (secret.topic.workspace, secret.topic.channel, secret.topic.sealed)
            != (workspace, channel, False)
            or secret.readers is not None
            or (secret.author and word in self.blind())
        ]

    def leaks_to_model(self, text, role):
        """A prompt is about one topic. `role` is the side that it briefs, if any."""
        found = self.found_in(text)
        return [
            word
            for word, secret in found.items()
            if len({other.topic for other in found.values()}) > 1
            or (secret.readers is not None and not (secret.role == role and PERSONA in secret.readers))
            or (secret.author and word in self.blind())
        ]
