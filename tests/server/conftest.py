import os
import sys
from pathlib import Path

import pytest
import pytest_asyncio
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.server.editor import Buffer

HERE = Path(__file__).parent


def recording_client():
    client = pytest_lsp.make_test_lsp_client()
    client.published = []
    client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = client.published.append

    @client.feature(types.CLIENT_REGISTER_CAPABILITY)
    def register(params):
        client.registered = params.registrations

    return client


async def started(folder, *options):
    """The real command, whose worker has the faults of `faults/`."""
    log = folder / "checked"
    log.touch()
    paths = os.pathsep.join(map(str, (HERE / "faults", HERE.parents[1])))
    variables = os.environ | {"PYTHONPATH": paths, "CHECKED_FORMULAS": str(log)}
    command = [sys.executable, "-m", "checker", "server", *options]
    client = await ClientServerConfig(command, recording_client, variables).start()
    client.checked = log
    await client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    return client


@pytest.fixture(scope="session")
def start():
    return started


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def client(tmp_path_factory):
    client = await started(tmp_path_factory.mktemp("server"))
    yield client
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture(loop_scope="session")
async def edit(client, tmp_path):
    """Opens a buffer that has never been saved."""
    buffers = []

    def opened(name, text):
        buffers.append(Buffer(client, (tmp_path / name).as_uri(), text).open())
        return buffers[-1]

    yield opened
    for buffer in buffers:
        buffer.close()
