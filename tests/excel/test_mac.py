"""What can be run of the Mac's add-in without a Mac: its install, its script and the wire."""

import datetime as dt
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xl_kmeans.errors import InputError
from xl_kmeans.excel.addin import hosts, mac
from xl_kmeans.excel.bridge.remote import Remote
from xl_kmeans.excel.bridge.wire import packed, unpacked

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the bridge needs a POSIX shell")


def verdicts():
    return [finding.verdict for finding in mac.examine()]


def test_install_doctor_and_uninstall(tmp_path, monkeypatch):
    home = tmp_path / "Zo\u00eb's $HOME"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setattr(hosts, "warm_up", lambda *_: None)  # the Calc tests wait for that
    with pytest.raises(InputError, match="start it once"):
        mac.install()
    sandbox = home / "Library/Containers/com.microsoft.Excel/Data"
    sandbox.mkdir(parents=True)
    addin = mac.install()
    assert [path.name for path in addin.parent.iterdir()] == ["xl_kmeans.xlam"]
    assert verdicts() == ["ok", "ok"] and not list(sandbox.glob("xl-kmeans/exchange/*"))
    script = sandbox / "xl-kmeans/bridge.sh"
    script.write_text(script.read_text().replace("bridge.server", "gone"))
    assert "No module named" in list(mac.examine())[-1].text
    assert mac.uninstall() == addin and not [path for path in home.rglob("*") if path.is_file()]
    assert verdicts() == ["failed"]


cells = st.none() | st.booleans() | st.floats(allow_nan=False) | st.text() | st.integers(0, 10**9)


@given(st.recursive(cells, st.lists))
def test_values_cross_the_wire_unchanged(value):
    assert unpacked(packed(value), Remote) == value


def test_dates_and_errors_arrive_as_windows_gives_them():
    day = b"d" + packed(45_000.5)[1:]
    assert unpacked(day, Remote) == dt.datetime(2023, 3, 15, 12)
    assert unpacked((2042 * 128 + ord("e")).to_bytes(4, "little"), Remote) == -2146826246
