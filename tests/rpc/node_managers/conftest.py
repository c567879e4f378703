import pytest

from tests.harness.node_manager import SETTINGS, SimulatedNodeManager


@pytest.fixture
def joining(idle_web):
    """A site that takes NodeManagers, and whose queue uses nothing else."""
    constants = idle_web.operator.constants
    constants["kubeyarn.rpc.node_managers.log_copies.PATIENCE_SECONDS"] = 0  # They have no logs.
    constants["kubeyarn.core.node_managers.nodes.SILENCE_SECONDS"] = 3600  # Tests send few heartbeats.
    idle_web.edit(idle_web.name, "YarnQueue", nodeManagers="Only")
    idle_web.operator.start(nodeManagers=SETTINGS)
    return idle_web


@pytest.fixture
async def target(joining):
    async with joining.targeting() as target:
        yield target


@pytest.fixture
async def machine(joining):
    """Makes simulated NodeManagers."""
    made = []

    def machine(*arguments, **options):
        made.append(SimulatedNodeManager(joining.ports["node-manager"], *arguments, **options))
        return made[-1]

    yield machine
    for each in made:
        each.channel.close()
