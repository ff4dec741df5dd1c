import pytest

from adapters.slack.api import Api, SlackError, new_session
from adapters.slack.pace import Pace
from tests.standins.slack.server import RATE_LIMITED
from tests.standins.slack.workspace import BOT_TOKEN


class Timer:
    now = 0.0

    async def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def timer():
    return Timer()


@pytest.fixture
def pace(timer):
    return Pace(lambda: timer.now, timer.sleep)


async def test_a_channel_gets_a_short_burst_and_then_one_post_a_second(pace, timer):
    sent = []
    for channel in ["C1"] * 8 + ["C2"]:
        await pace.wait("chat.postMessage", channel)
        sent.append(timer.now)
    assert sent == [0, 0, 0, 0, 0, 1, 2, 3, 3]


async def test_edits_share_one_limit_across_channels_and_reads_never_wait(pace, timer):
    for number in range(70):
        await pace.wait("chat.update", f"C{number}")
        await pace.wait("users.info", None)
    assert timer.now == pytest.approx(60)


async def test_after_a_refusal_the_whole_channel_waits_as_long_as_slack_asked(slack, pace, timer):
    slack.faults["chat.postMessage"] = [RATE_LIMITED]
    async with new_session() as session:
        with pytest.raises(SlackError, match="slow down"):
            await Api(BOT_TOKEN, slack.api_url, session, pace).post("chat.postMessage", channel="C1")
    await pace.wait("chat.postMessage", "C2")
    assert timer.now == 0
    await pace.wait("chat.postMessage", "C1")
    assert timer.now >= 7
