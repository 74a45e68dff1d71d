import re

import pytest

from tests.support.docs import PAGES, ROOT, generated_pages


def test_the_generated_tables_are_up_to_date():
    for path, page in generated_pages():
        assert path.read_text("utf-8") == page, "run scripts/write_docs.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_and_source_files_lead_somewhere(page):
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / link).exists(), link
    for path in re.findall(r"`(\w+/[\w/]+\.py)`", text):
        assert (ROOT / path).exists() or (ROOT / "xl_kmeans" / path).exists(), path
