import threading
from itertools import count

from storage.slow_work import without_lock


async def test_a_write_whose_inputs_keep_changing_does_the_work_itself_in_the_end(world):
    inputs, threads = count(), []

    def work():
        threads.append(threading.current_thread().name.startswith("database-write"))
        return "done"

    assert await world.context.database.write(lambda s: without_lock(s, next(inputs), work)) == "done"
    assert threads == [False, False, False, True]
