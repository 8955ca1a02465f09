import asyncio
import threading

import pytest

from changegraph.server.lanes import BusyError, Lane, OverdueError


def test_work_waits_its_turn_and_the_queue_is_bounded():
    async def scenario():
        lane, gate, ran = Lane(1, 1, 60), threading.Event(), []
        first = asyncio.create_task(lane.run(gate.wait))
        second = asyncio.create_task(lane.run(lambda: ran.append(gate.is_set())))
        await asyncio.sleep(0.05)
        with pytest.raises(BusyError):
            await lane.run(list)
        gate.set()
        await asyncio.gather(first, second)
        return ran

    assert asyncio.run(scenario()) == [True]


def test_overdue_work_keeps_its_place_until_it_ends():
    async def scenario():
        lane, gate = Lane(1, 1, 0.5), threading.Event()
        with pytest.raises(OverdueError):
            await lane.run(gate.wait)
        with pytest.raises(BusyError):
            await lane.run(list)
        gate.set()
        return await lane.run(lambda: "free")

    assert asyncio.run(scenario()) == "free"


def test_an_error_reaches_the_caller_and_frees_the_place():
    async def scenario():
        lane = Lane(1, 0, 60)
        with pytest.raises(ZeroDivisionError):
            await lane.run(lambda: 1 / 0)
        return await lane.run(lambda: "free")

    assert asyncio.run(scenario()) == "free"
