import pytest

from xl_kmeans.excel.addin import mac, windows
from xl_kmeans.excel.addin.build import build


@pytest.fixture(scope="session")
def addin(tmp_path_factory):
    return build(tmp_path_factory.mktemp("addin"), windows.modules())[0]


@pytest.fixture(scope="session")
def mac_addin(tmp_path_factory):
    return build(tmp_path_factory.mktemp("addin"), mac.modules())[0]
