"""Follows `WorkOrder` over ground that exists only in memory, and rejects any step that the game would refuse."""

import json
import subprocess
from collections import Counter
from functools import cache

from crofter.blueprints.block_data import BlockData
from crofter.blueprints.ground import Ground, Kind
from crofter.blueprints.language import Language
from crofter.blueprints.order import Fetch, Walk, WorkOrder
from crofter.blueprints.parser import parse
from crofter.blueprints.routes import Move
from crofter.blueprints.shapes import bounds, shifted
from crofter.blueprints.states import AIR, STEPS, State
from crofter.core.boxes import DOWN, UP, Box, moved
from crofter.core.node import node_binary, node_environment
from tests.support.home import CHECKOUT

READ = """
const { blockData } = require('./bridge/runtime/game_data')
console.log(JSON.stringify(blockData({ registry: require('minecraft-data')(process.argv[1]) })))
"""
DIRT = State("dirt")


@cache
def block_data(version="1.21.4"):
    command = [node_binary(), "-e", READ, version]
    return BlockData(json.loads(subprocess.check_output(command, cwd=CHECKOUT, env=node_environment("bridge", 1))))


def expand(shape, item="oak_planks", at=(0, 0, 0), schematic=None):
    return shifted(Language(block_data(), item, {}, schematic).expand(parse(shape)), at)


def land_for(wanted, height=lambda x, z: 0):
    """`height` gives the first free y of each column."""
    extent = bounds(wanted)
    box = Box(moved(extent.low, (-8, -6, -8)), moved(extent.high, (8, 8, 8)))
    return Ground(box, {(x, y, z): DIRT for x, y, z in box if y < height(x, z)}, block_data())


class Simulation:
    def __init__(self, wanted, ground, at):
        self.order, self.ground, self.at = WorkOrder(ground, wanted), ground, at
        self.steps = Counter()
        self.log = []

    def run(self, most_steps=50_000):
        tasks = self.order.tasks
        stock = {state.item: 64 for state in tasks.wanted.values()}
        while step := self.order.next(self.at, stock, 64):
            assert not isinstance(step, Fetch)
            self.take(step)
            assert self.steps.total() < most_steps, self.log[-12:]
        return self

    def take(self, step):
        self.steps["walk" if isinstance(step, Walk) else step[0]] += 1
        self.log.append((self.at, step))
        self.move(step) if isinstance(step, Walk | Move) else self.touch(step)
        assert self.ground.kind(moved(self.at, DOWN)) >= Kind.HALF, (self.at, step)
        assert all(self.ground.kind(cell) <= Kind.DOOR for cell in (self.at, moved(self.at, UP))), (self.at, step)

    def move(self, step):
        tasks = self.order.tasks
        if isinstance(step, Move) and step.scaffold:
            assert self.ground.has_room(step.scaffold)
            tasks.scaffold.add(step.scaffold)
            tasks.note(step.scaffold, DIRT)
        elif isinstance(step, Move):
            assert step.to in tasks.scaffold
            tasks.note(step.to, AIR)
        if step[0] != "bridge":
            self.at = step.to

    def touch(self, task):
        tasks = self.order.tasks
        assert self.ground.can_touch(self.at, task.at)
        changes = task.changes
        if task.click:
            assert self.ground.can_be_clicked(moved(task.at, STEPS[task.click.against]))
            assert all(map(self.ground.has_room, changes))
        if task.verb == "prop":
            tasks.scaffold.add(task.at)
        for cell, state in changes.items():
            tasks.note(cell, state, placed=task.verb == "put")

    @property
    def wrong(self):
        return [cell for cell, state in self.order.tasks.wanted.items() if not state.is_met_by(self.ground[cell])]
