import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from adapters import monitor, settings
from adapters.monitor import Monitor
from adapters.settings import SettingsError
from bot.ports.chat import ChatError
from tests.standins.relay import Relay
from tests.world import World


async def get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/{path}") as response:
        return response.status, await response.text()


async def test_metrics_count_the_work_and_hold_no_text(any_world):
    watching = Monitor(any_world.context, {})
    any_world.worker.on_task_end.append(watching.count)
    await any_world.open("")
    any_world.chat.troubles["send"] += [ChatError("Gone.", permanent=True)]
    await any_world.do("ben", "post Hello")
    await any_world.worker.stop()
    await any_world.do("ben", "post Hello again", settle=False)
    any_world.clock.time = any_world.clock.time.replace(second=9)
    async with watching.serving("127.0.0.1", 0) as port:
        _, text = await get(port, "metrics")
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert values["moot_tasks", "outbox", "failed"] == values["moot_task_seconds_count", "job", "ran"] == 1
    assert values["moot_open_debates",] == values["moot_open_escalations",] == 1
    assert values["moot_lag_seconds", "outbox"] == 9
    assert not [word for word in ("Redis", "Hello", "ben", "T1") if word in text]


async def test_a_part_that_is_down_ends_readiness_but_not_health(postgres_url, monkeypatch):
    async def slack():
        return connected

    monkeypatch.setattr(monitor, "_PROBE_SECONDS", 0.5)
    async with Relay(postgres_url) as relay, World(relay.url) as world:
        watching, connected = Monitor(world.context, {"Slack": slack}), False
        async with watching.serving("127.0.0.1", 0) as port:
            await world.settle()
            parts = '{"worker": false, "database": true, "slack": false, "delivery": true}'
            assert await get(port, "readyz") == (503, parts)
            with watching.working():
                connected = True
                assert (await get(port, "readyz"))[0] == 200
                await relay.stop()
                assert [(await get(port, path))[0] for path in ("readyz", "healthz")] == [503, 200]
                assert 'moot_up{part="database"} 0.0' in (await get(port, "metrics"))[1]
                await relay.start()


async def test_dms_that_wait_for_a_token_show_until_they_have_gone(any_world):
    watching = Monitor(any_world.context, {})
    await any_world.open("--sealed")
    any_world.chat.troubles["send"] += [ChatError("Revoked.", locked_out=True)] * 2
    await any_world.do("ana", "post Hello")
    await any_world.advance(seconds=1)
    async with watching.serving("127.0.0.1", 0) as port:
        with watching.working():
            assert await get(port, "readyz") == (503, '{"worker": true, "database": true, "delivery": false}')
            assert 'moot_tasks{lane="outbox",standing="retrying"} 1.0' in (await get(port, "metrics"))[1]
            await any_world.advance(seconds=2)
            assert (await get(port, "readyz"))[0] == 200


async def test_a_port_that_is_taken_names_the_setting(world):
    async with Monitor(world.context, {}).serving("127.0.0.1", 0) as port:
        with pytest.raises(SettingsError, match="MOOT_MONITOR_ADDRESS"):
            await Monitor(world.context, {}).serving("127.0.0.1", port).__aenter__()


@pytest.mark.parametrize(
    ("typed", "address"),
    [("", None), ("9464", ("127.0.0.1", 9464)), (":80", ("127.0.0.1", 80)), ("[::1]:9464", ("::1", 9464))],
)
def test_it_is_off_without_an_address_and_on_loopback_without_a_host(monkeypatch, typed, address):
    monkeypatch.setenv("MOOT_MONITOR_ADDRESS", typed)
    assert settings.load()[0].monitor_address == address


@pytest.mark.parametrize(
    ("name", "typed"), [("MONITOR_ADDRESS", "localhost"), ("MONITOR_ADDRESS", "99999"), ("MODEL_SLOTS", "0")]
)
def test_a_wrong_setting_is_named(monkeypatch, name, typed):
    monkeypatch.setenv(f"MOOT_{name}", typed)
    with pytest.raises(SettingsError, match=f"^MOOT_{name} is wrong"):
        settings.load()
