"""Regenerates the docs' tables, and the README's pictures (with LibreOffice and pdftoppm)."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from tests.support.calc import HOW_TO_GET_IT, find_calc, running_calc  # noqa: E402
from tests.support.docs import generated_pages  # noqa: E402
from xl_kmeans.demo import make_demo  # noqa: E402

PICTURES = {"Summary": "A1:P23"}


def main() -> None:
    for path, text in generated_pages():
        path.write_text(text, "utf-8")
    installed = find_calc() or sys.exit(HOW_TO_GET_IT)
    with tempfile.TemporaryDirectory() as folder, running_calc(*installed) as calc:
        calc.open(make_demo(Path(folder, "demo.xlsx"), overwrite=False).output)
        for sheet, cells in PICTURES.items():
            page = Path(folder, sheet)
            calc.print_cells(sheet, cells, page.with_suffix(".pdf"))
            command = ["pdftoppm", "-r", "130", "-png", "-singlefile", f"{page}.pdf", page]
            subprocess.run(command, check=True)
            picture = Image.open(page.with_suffix(".png")).convert("RGB")
            picture = ImageOps.expand(picture.crop(ImageOps.invert(picture).getbbox()), 20, "white")
            picture.save(ROOT / "docs" / "images" / f"{sheet.lower()}.png", optimize=True)


if __name__ == "__main__":
    main()
