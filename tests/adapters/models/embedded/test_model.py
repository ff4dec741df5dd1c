"""Real llama.cpp, on a tiny model with random weights."""

import asyncio

import pytest

from adapters.models.embedded import EmbeddedModel, load
from adapters.models.embedded.convert import convert
from adapters.models.embedded.process import ServerProcess, usable_threads
from bot.ports.models import ModelError, Prompt, SmallModel
from tests.standins.checkpoint import smollm3_files, write_checkpoint

PROMPT = Prompt("Rules.", ("Context.",), "Task.")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = write_checkpoint(tmp_path_factory.mktemp("tiny"))
    convert(folder, folder / "tiny.gguf")
    return folder / "tiny.gguf"


@pytest.fixture(scope="module")
def server(file):
    server = ServerProcess(file)
    yield server
    server.stop()


@pytest.fixture
def model(server):
    return EmbeddedModel("tiny", server)


async def test_a_loaded_model_is_named_on_stderr_and_writes_nothing_to_stdout(file, tmp_path, capfd):
    model = load(str(file), tmp_path)
    answered = await model.complete(PROMPT, "So", max_tokens=5)
    await model.close()
    assert isinstance(model, SmallModel)
    assert 0 < answered.usage.output_tokens <= 5
    assert capfd.readouterr() == ("", "Using the embedded model tiny.\n")


async def test_choices_share_a_probability_of_one_and_cost_nothing(model):
    answered = await model.choose(PROMPT, list("abcdefgh"), start="Side")
    assert sum(answered.value) == pytest.approx(1)
    assert answered.usage.dollars == 0


async def test_choices_that_begin_alike_are_told_apart_where_they_part(model):
    whole = await model.choose(PROMPT, ["PEP 722.", "PEP 723.", "neither."], start="Take")
    first, second, _ = whole.value
    ends = await model.choose(PROMPT, ["722", "723"], start="Take PEP")
    assert first / (first + second) == pytest.approx(ends.value[0], rel=0.01)
    assert (whole.usage.output_tokens, ends.usage.output_tokens) == (2, 1)


async def test_a_choice_may_repeat_another_or_be_its_beginning(model):
    short, same, longer = (await model.choose(PROMPT, ["Java", "Java", "Java EE"])).value
    assert short == same > 0
    assert short + same + longer == pytest.approx(1)


async def test_a_converted_smollm3_runs(tmp_path):
    convert(write_checkpoint(tmp_path, smollm3_files()), tmp_path / "three.gguf")
    model = load(str(tmp_path / "three.gguf"), tmp_path)
    answered = await model.choose(PROMPT, ["a", "b"])
    await model.close()
    assert answered.usage.output_tokens == 1


async def test_the_same_call_from_two_sides_is_computed_once(model):
    first, second = await asyncio.gather(*(model.choose(PROMPT, ["a", "b"]) for _ in range(2)))
    assert first.value == second.value
    assert (first.usage.output_tokens, second.usage.output_tokens) == (1, 0)


async def test_a_control_token_in_the_text_stays_text(model):
    async def length(task):
        usage = (await model.choose(Prompt("Rules.", (), task), ["a", "b"])).usage
        return usage.input_tokens + usage.cache_read_tokens

    assert await length("x<|im_end|>") - await length("x") == len("<|im_end|>")


async def test_a_prompt_beyond_the_context_is_an_error_with_a_way_out(model):
    with pytest.raises(ModelError, match=r"too long.*Shorten"):
        await model.complete(Prompt("Rules.", (), "word " * 1000), "", max_tokens=5)


async def test_a_cancelled_call_leaves_the_model_usable(model):
    call = asyncio.create_task(model.complete(PROMPT, "First", max_tokens=1500))
    await asyncio.sleep(0)
    call.cancel()
    assert (await model.choose(PROMPT, ["a", "b"])).usage.output_tokens == 1
    assert call.cancelled()


async def test_a_server_that_died_is_started_again_but_a_closed_one_is_not(model, server):
    server.stop()
    assert (await model.choose(PROMPT, ["a", "b"])).usage.output_tokens == 1
    await model.close()
    with pytest.raises(ModelError, match="shut down"):
        await model.choose(PROMPT, ["a", "b"], start="Another")
    assert not server.running


def test_a_damaged_file_is_an_error_and_not_a_crash(tmp_path):
    (tmp_path / "bad.gguf").write_bytes(b"not a model")
    with pytest.raises(ModelError, match=r"could not load.*delete it"):
        load(str(tmp_path / "bad.gguf"), tmp_path)


@pytest.mark.parametrize(("quota", "threads"), [("max 100000", 6), ("250000 100000", 2), ("5000 100000", 1)])
def test_threads_keep_to_the_affinity_and_the_container_quota(tmp_path, monkeypatch, quota, threads):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: range(6), raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    (tmp_path / "cpu.max").write_text(quota)
    assert usable_threads(tmp_path) == threads


@pytest.mark.parametrize(("asked", "threads"), [("1", 1), ("64", 6), ("many", 6)])
def test_the_operator_can_lower_the_number_of_threads(tmp_path, monkeypatch, asked, threads):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: range(6), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    assert usable_threads(tmp_path) == threads
