"""An agent that knows only what the tools tell it, on the official client."""

from contextlib import asynccontextmanager

from mcp import Client

from adapters.mcp.server import make_server
from bot.runtime.outside_agents import AgentEntry

QUICK = "--option Postgres --option Redis --pause 0 --depth quick --speculation conservative"
SEATED = f"{QUICK} --pro agent:a --con b --judge agent:j"


class Agent:
    def __init__(self, client, topic="D-1"):
        self.client, self.topic = client, topic

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(f"debate_{tool}", arguments)
        assert not result.is_error, result.structured_content
        return result.structured_content

    async def do(self, tool, **arguments):
        return await self.call(tool, topic=self.topic, **arguments)

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(f"debate_{tool}", arguments)
        assert result.is_error, result.structured_content
        return result.structured_content["error"]

    async def refused(self, tool, **arguments):
        return (await self.error(tool, **{"topic": self.topic} | arguments))["code"]

    async def draft(self):
        claimed = await self.do("worker_claim", wait_seconds=30)
        assert claimed["duty"] == "turn", claimed
        you = claimed["topic"]["you"]
        owed, source = you["turn"], (await self.do("read", evidence="E1"))["text"]
        grounds = [{"evidence": "E1", "quote": source.split(". ")[1].split(" in the")[0]}]
        parts = dict.fromkeys(("title", "warrant", "implication", "trigger", "falsifier"), "So it goes.")
        aimed = {"target": "".join(owed["targets"][:1]), "text": "That was one trial."}
        return {
            "answers": [{"point": point["point"], "text": "Yes."} for point in owed["answers"]],
            "arguments": [
                {"claim": f"{you['option']} is {word}.", "type": "fact", "grounds": grounds, **parts}
                for word in ("sound", "proven")[: owed["arguments"]["least"]]
            ],
            "attacks": [aimed] * owed["attacks"]["least"],
            "acknowledgements": [aimed] * owed["acknowledgements"]["least"],
            "last_case": f"Choose {you['option']}." * owed["last_case"],
        }

    async def argue(self):
        return await self.do("post", turn=await self.draft())

    async def review(self):
        assert (await self.do("worker_claim", wait_seconds=30))["duty"] == "review"
        due = (await self.do("judge_prepare"))["review"]
        scores = [{"id": key, "score": -n / 4} for n, key in enumerate(due["to_score"])]
        points = [{"side": side["letter"], "text": "At peak too?"} for side in due["debate"]["sides"]]
        return await self.do(
            "judge_verdict", review={"summary": "Close.", "scores": scores, "points": points}
        )

    async def views(self):
        assert (await self.do("worker_claim", wait_seconds=30))["duty"] == "verdict"
        return (await self.do("judge_prepare"))["views"]


def verdict(view, option):
    side = next(side for side in view["debate"]["sides"] if side["option"] == option)
    reasons = [{"text": "It keeps its jobs.", "claims": [side["moves"][0]["id"]]}]
    draft = {"outcome": "winner", "winner": side["letter"], "reasons": reasons, "confidence": 0.8}
    return {"view": view["view"], "verdict": draft}


@asynccontextmanager
async def connected(context, token):
    async with Client(make_server(AgentEntry(context), lambda _: token)) as client:
        yield Agent(client)
