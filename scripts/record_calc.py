"""Records the README's animation, by pressing the add-in's toolbar in a real window of Calc."""

import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from tests.support.calc import find_calc, running_calc  # noqa: E402
from tests.support.desktop import ordinary_user, until  # noqa: E402
from tests.support.samples import blobs, write_book  # noqa: E402

SHOWN = 0, 0, 1340, 740


def main() -> None:
    rows = [
        ["Visits", "Spend"],
        *(blobs(300, 2, 4, 3.0, seed=5) * [3, 40] + [40, 500]).round(1).tolist(),
    ]
    with ordinary_user() as user:
        user.command("addin", "install").check_returncode()
        with running_calc(*find_calc(), user) as calc:
            calc.show(user.owns(write_book(user.home / "customers.xlsx", {"Data": rows})))
            user.click(70, 250)
            user.press("Cluster")
            user.answer("Return", text="4")
            until(lambda: "Cluster model" in calc.sheet_names())
            time.sleep(2)
            pictures = []
            for frame in range(calc.scroll_bar("Animation")[2] + 1):
                user.press("Step")
                until(lambda frame=frame: calc.text("Animation", "C3") == str(frame))
                user.xdotool("mousemove", 1300, 850)
                time.sleep(0.8)
                pictures.append(user.screen().crop(SHOWN).quantize(128))
    durations = [1_500, *[800] * (len(pictures) - 2), 3_000]
    path = ROOT / "docs" / "images" / "calc.gif"
    pictures[0].save(path, save_all=True, append_images=pictures[1:], duration=durations, loop=0)


if __name__ == "__main__":
    main()
