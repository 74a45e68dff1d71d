"""The workbook that result sheets go into: a copy of the user's, or else a new one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from python_calamine import CalamineWorkbook

from xl_kmeans.draft import Draft
from xl_kmeans.files.destination import Destination
from xl_kmeans.files.faults import reading
from xl_kmeans.files.file_kinds import FileKind, file_kind
from xl_kmeans.files.graft import add_sheets, blank_workbook
from xl_kmeans.files.package import CONTENT_TYPES, Package
from xl_kmeans.files.sizes import check_unpacked_size
from xl_kmeans.files.workbook import XML_SUFFIXES, Workbook


@dataclass(frozen=True)
class Host:
    workbook: Workbook
    notes: list[str]

    @property
    def sheet_names(self) -> list[str]:
        return list(self.workbook.sheet_parts())

    def save_with(self, draft: Draft, destination: Destination) -> Path:
        def save(file: IO[bytes]) -> None:
            add_sheets(self.workbook, draft)  # openpyxl's temporary files can meet a full disk too
            self.workbook.package.save(file)

        return destination.write(save)


@contextmanager
def open_host(template: Path | None) -> Iterator[Host]:
    if template is None:
        yield Host(blank_workbook(), [])
        return
    with ExitStack() as stack:
        with reading(template):
            host = _host_for(template, stack)
        yield host


def _host_for(template: Path, stack: ExitStack) -> Host:
    suffix = template.suffix.lower()
    if file_kind(template) is not FileKind.WORKBOOK:
        return Host(blank_workbook(), [])
    obstacle: str | None = f"sheets cannot be added safely to a {suffix} file"
    if suffix in XML_SUFFIXES:
        check_unpacked_size(template)
        CalamineWorkbook.from_path(template).close()  # tells a password from damage
        workbook = Workbook(Package(stack.enter_context(template.open("rb"))))
        # Damage in what will be edited should be reported now, as damage.
        workbook.tables()
        for part in (CONTENT_TYPES, *workbook.package.related(workbook.part, "styles")):
            workbook.package.edit(part)
        obstacle = _obstacle(workbook)
    if obstacle:
        return Host(
            blank_workbook(), [f"The results are in a separate workbook, because {obstacle}."]
        )
    notes = []
    if workbook.setting("calcPr", "calcMode") == "manual":
        notes.append(
            "The workbook is set to manual calculation: press F9 after changing Iteration."
        )
    return Host(workbook, notes)


def _obstacle(workbook: Workbook) -> str | None:
    if workbook.flag("workbookProtection", "lockStructure"):
        return "the structure of the original is protected"
    if workbook.is_signed:
        return "adding sheets would break the original's digital signature"
    if workbook.package.related(workbook.part, "revisionHeaders"):
        return "the original is a shared workbook that tracks its changes"
    return None
