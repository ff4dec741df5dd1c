"""Discord as simcord plays it, with the limits and behaviour that simcord leaves out."""

import asyncio
import re
from contextlib import ExitStack
from unittest.mock import patch
from urllib.parse import unquote

import discord
import simcord
from simcord import gateway
from simcord.backend import serializers
from simcord.backend.errors import BackendError
from simcord.components import walk_components
from simcord.http import router

from tests.standins.discord_limits import command_faults, message_faults, modal_faults, units


class Discord:
    """One environment, in which bots come and go.

    Attributes:
        faults: Requests that real Discord would have refused as malformed.
        pinged: The ids that any post or edit has notified, and "everyone" for a broadcast.
        events: Everything that the gateway has sent.
        bursts: The people who super-reacted, by message id and emoji.
    """

    def __init__(self):
        self.env = simcord.Env(self._nobody(), approved_intents=discord.Intents.default(), settle_timeout=30)
        self.backend = self.env.backend
        self.faults, self.pinged, self.events = [], set(), []
        self.closed_dms, self.nonces, self.bursts = set(), {}, {}
        self.takes_files, self.calls = True, 0
        self._dispatch = router.dispatch
        self._patches = ExitStack()

    async def open(self):
        self._patches.enter_context(patch.object(router, "dispatch", self._request))
        # A real client names its intents when it connects, which is after it has logged in.
        latest = property(lambda link: link._state.intents)
        self._patches.enter_context(patch.object(gateway.FakeGateway, "intents", latest))
        self.backend.subscribers.append(lambda name, payload: self.events.append((name, payload)))
        await self.env.start()

    async def close(self):
        with self._patches:
            await self.env.shutdown()
        assert not self.faults
        self.env.raise_errors()

    def admit(self, client):
        """Make `client` log in and connect here. simcord does both at once, and has no socket to wait on."""

        async def login(_token):
            del client.login
            client.shard_count = 1  # A real client asks Discord when it connects.
            await self.env.restart_bot(client)

        async def connect():
            if client.intents.message_content and not self.env.approved_intents.message_content:
                raise discord.PrivilegedIntentsRequired(None)
            await asyncio.Event().wait()

        client.login, client.connect = login, connect

    def switch_message_content(self, *, on):
        """As in the Developer Portal. It takes effect at the next login."""
        self.env.approved_intents.message_content = on

    async def dismiss(self):
        await self.env.restart_bot(self._nobody())

    async def emit(self, name, payload):
        self.backend.emit(name, payload)
        await self.env.settle()

    @staticmethod
    def _nobody():
        return discord.Client(intents=discord.Intents(guilds=True))

    def _request(self, backend, method, path, *, json=None, params=None, files=None, **more):
        self.calls += 1
        self._refuse_malformed(method, path, json, files or [])
        if files and not self.takes_files:
            raise BackendError(403, 400001, "Access to file uploads has been limited for this guild")
        if method == "PATCH" and json == {"archived": False}:
            return self._reopen(backend.get_thread(int(path.rpartition("/")[2])))
        where = re.fullmatch(r"/channels/(\d+)/messages(?:/(\d+)(/.*)?)?", path)
        channel = backend.channels.get(int(where[1])) if where else None
        posting = channel and method == "POST" and not where[2]
        if channel and method != "GET":
            self._refuse_if_shut(channel, where[3], posting)
        if channel and where[3] == "/threads":
            if channel.is_thread:
                raise BackendError(400, 50024, "Cannot execute action on this channel type")
            if int(where[2]) in backend.channels:
                raise BackendError(400, 160004, "A thread has already been created for this message")
        nonce = (channel.id, json["nonce"]) if posting and json.get("enforce_nonce") else None
        if nonce in self.nonces:
            return self.nonces[nonce]

        answer = self._dispatch(backend, method, path, json=json, params=params, files=files, **more)

        if path == "/oauth2/applications/@me" and self.env.approved_intents.message_content:
            return answer | {"flags": discord.ApplicationFlags(gateway_message_content_limited=True).value}
        if nonce:
            self.nonces[nonce] = answer
        if method != "GET" and isinstance(json, dict):
            self._note_pings(json)
        if channel and method == "GET" and where[2]:
            return self._with_bursts(int(where[2]), where[3], params or {}, answer)
        return answer

    def _refuse_malformed(self, method, path, body, files):
        faults = []
        if method == "PUT" and path.endswith("/commands"):
            faults = [fault for command in body for fault in command_faults(command)]
        elif path.endswith("/threads") and method == "POST":
            faults = ["thread name"] * (not 1 <= units(body["name"]) <= 100)
            faults += ["archive time"] * (body["auto_archive_duration"] not in (60, 1440, 4320, 10080))
        elif path.endswith("/callback"):
            data = body.get("data", {})
            choices = data.get("choices", [])
            faults = modal_faults(data) if "title" in data else []
            faults += ["choices"] * (len(choices) > 25 or any(units(c["name"]) > 100 for c in choices))
        elif isinstance(body, dict) and ("components" in body or "content" in body):
            faults = message_faults(body, files)
        if faults:
            self.faults.append((method, path, faults))
            raise BackendError(400, 50035, f"Invalid Form Body: {faults}")

    def _reopen(self, thread):
        """Discord lets any member of an unlocked thread do this, where simcord wants Manage Channels."""
        if thread.thread_metadata.locked or self.backend.bot_user.id not in thread.thread_members:
            raise BackendError(403, 50013, "Missing Permissions")
        thread.thread_metadata.archived = False
        return serializers.thread_payload(self.backend, thread)

    def _refuse_if_shut(self, channel, rest, posting):
        if posting and self.closed_dms & set(channel.recipient_ids):
            raise BackendError(403, 50007, "Cannot send messages to this user")
        state = channel.thread_metadata
        if state and state.archived and not posting:
            raise BackendError(400, 50083, "Thread is archived")
        if state and state.locked and not rest:
            raise BackendError(403, 160005, "Thread is locked")
        if state:
            state.archived = False

    def _note_pings(self, body):
        shown = [body, *walk_components(body.get("components") or [])]
        words = "\n".join(part.get("content") or "" for part in shown)
        allowed = body.get("allowed_mentions") or {"parse": ["everyone", "users", "roles"]}
        parsed = allowed.get("parse", [])
        if ("everyone" in parsed and re.search("@everyone|@here", words)) or (
            "roles" in parsed and "<@&" in words
        ):
            self.pinged.add("everyone")
        named = set(map(int, re.findall(r"<@!?(\d+)>", words)))
        self.pinged |= named if "users" in parsed else named & set(map(int, allowed.get("users", [])))

    def _with_bursts(self, message, rest, params, answer):
        """Super-reactions are counted and listed apart, and lists come in pages."""
        if not rest:
            for reaction in answer["reactions"]:
                burst = len(self.bursts.get((message, reaction["emoji"]["name"]), ()))
                reaction["count_details"] = {"normal": reaction["count"] - burst, "burst": burst}
            return answer
        bursts = self.bursts.get((message, unquote(rest.rpartition("/")[2])), ())
        people = [
            user
            for user in sorted(answer, key=lambda user: int(user["id"]))
            if (int(user["id"]) in bursts) == bool(int(params.get("type", 0)))
            and int(user["id"]) > int(params.get("after", 0))
        ]
        return people[: min(int(params.get("limit", 25)), 100)]
