"""An Office zip package, whose untouched parts are copied without even being unpacked."""

import copy
import posixpath
import struct
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

Element: TypeAlias = etree._Element
Content: TypeAlias = Element | bytes | Iterator[bytes]
"""What a part holds. A part that is too large for memory comes in chunks."""

CONTENT_TYPES = "[Content_Types].xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_RELATIONSHIPS_TYPE = "application/vnd.openxmlformats-package.relationships+xml"
_LOCAL_HEADER = struct.Struct("<26xHH")
_HAS_DATA_DESCRIPTOR = 0x08
_MOST_PACKED_IN_MEMORY = 1 << 22


class Relationship(NamedTuple):
    id: str
    kind: str
    """The last word of its type, which Strict and ordinary files share."""
    part: str


def parse_xml(content: bytes | str) -> Element:
    # lxml keeps namespace prefixes, which mc:Ignorable refers to by name.
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False, huge_tree=True))


def xml_bytes(root: Element) -> bytes:
    return etree.tostring(
        root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True
    )


def sibling_tag(element: Element, name: str) -> str:
    """Return a tag in the same namespace as an element."""
    return etree.QName(etree.QName(element).namespace, name).text


def _key(part: str) -> str:
    return unquote(part).replace("\\", "/").lstrip("/").lower()


def _relationships_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", name + ".rels")


class Package:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._zip = zipfile.ZipFile(file)
        self._stored = {_key(entry.filename): entry for entry in self._zip.infolist()}
        self._changed: dict[str, tuple[str, Content]] = {}

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._stored or _key(part) in self._changed

    def parts(self) -> list[str]:
        added = [name for key, (name, _) in self._changed.items() if key not in self._stored]
        return [entry.filename for entry in self._stored.values()] + added

    def size(self, part: str) -> int:
        return self._stored[_key(part)].file_size

    def open(self, part: str) -> IO[bytes]:
        return self._zip.open(self._stored[_key(part)])

    def read(self, part: str) -> bytes:
        content = self._changed.get(_key(part), ("", None))[1]
        return content if isinstance(content, bytes) else self._zip.read(self._stored[_key(part)])

    def xml(self, part: str) -> Element:
        content = self._changed.get(_key(part), ("", None))[1]
        return content if isinstance(content, Element) else parse_xml(self.read(part))

    def edit(self, part: str) -> Element:
        """Return a part's XML, whose changes will be saved."""
        root = self.xml(part)
        self._changed.setdefault(_key(part), (part, root))
        return root

    def relationships(self, part: str = "") -> list[Relationship]:
        """Return the other parts that a part, or the package itself, points to."""
        if _relationships_part(part) not in self:
            return []
        found = []
        for link in self.xml(_relationships_part(part)).iterfind("{*}Relationship"):
            if link.get("TargetMode") != "External":
                target = posixpath.join("/", posixpath.dirname(part), link.get("Target", ""))
                kind = link.get("Type", "").rpartition("/")[2]
                found.append(Relationship(link.get("Id", ""), kind, posixpath.normpath(target)[1:]))
        return found

    def related(self, part: str, kind: str) -> list[str]:
        return [
            link.part
            for link in self.relationships(part)
            if link.kind == kind and link.part in self
        ]

    def content_type(self, part: str) -> str:
        overrides = self.xml(CONTENT_TYPES).iterfind("{*}Override")
        types = {_key(each.get("PartName", "")): each.get("ContentType", "") for each in overrides}
        return types.get(_key(part), "")

    def free_name(self, pattern: str) -> str:
        """Return the first unused part name that a pattern such as xl/charts/chart{}.xml gives."""
        names = map(pattern.format, count(1))
        return next(n for n in names if n not in self and _relationships_part(n) not in self)

    def add(self, part: str, content: Content, content_type: str) -> None:
        self._changed[_key(part)] = part, content
        types = self.edit(CONTENT_TYPES)
        for stale in types.findall("{*}Override"):
            if _key(stale.get("PartName", "")) == _key(part):
                types.remove(stale)
        tag = sibling_tag(types, "Override")
        etree.SubElement(types, tag, PartName="/" + part, ContentType=content_type)

    def replace(self, part: str, content: bytes) -> None:
        self._changed[_key(part)] = part, content

    def relate(self, source: str, target: str, link_type: str, link_id: str | None = None) -> str:
        """Point one part at another, and return the id of the link."""
        part = _relationships_part(source)
        if part not in self:
            empty = parse_xml(f'<Relationships xmlns="{_RELATIONSHIPS}"/>')
            self.add(part, empty, _RELATIONSHIPS_TYPE)
        links = self.edit(part)
        taken = {link.get("Id") for link in links.iterfind("{*}Relationship")}
        link_id = link_id or next(
            each for each in map("rId{}".format, count(1)) if each not in taken
        )
        path = posixpath.relpath("/" + target, "/" + posixpath.dirname(source))
        tag = sibling_tag(links, "Relationship")
        etree.SubElement(links, tag, Id=link_id, Type=link_type, Target=path)
        return link_id

    def save(self, file: IO[bytes]) -> None:
        with zipfile.ZipFile(file, "w") as target:
            for key in self._stored | self._changed:
                if key not in self._changed:
                    self._copy_packed(self._stored[key], target, file)
                    continue
                name, content = self._changed[key]
                name = self._stored[key].filename if key in self._stored else name
                _write_part(name, content, target, file)

    def _copy_packed(
        self, entry: zipfile.ZipInfo, target: zipfile.ZipFile, file: IO[bytes]
    ) -> None:
        """Copy a part as it is: packing a large sheet again would take seconds."""
        self._file.seek(entry.header_offset)
        self._file.seek(sum(_LOCAL_HEADER.unpack(self._file.read(_LOCAL_HEADER.size))), 1)
        copied = copy.copy(entry)
        copied.extra = b""
        copied.flag_bits &= ~_HAS_DATA_DESCRIPTOR
        _append_packed(copied, self._file, target, file)


def _write_part(name: str, content: Content, target: zipfile.ZipFile, file: IO[bytes]) -> None:
    # A part's header comes first, and has the ZIP64 form only if its size needs that. So the part
    # is packed aside until its size is known.
    with SpooledTemporaryFile(_MOST_PACKED_IN_MEMORY) as packed:
        entry = _pack(name, content, packed)
        packed.seek(0)
        _append_packed(entry, packed, target, file)


def _append_packed(
    entry: zipfile.ZipInfo, packed: IO[bytes], target: zipfile.ZipFile, file: IO[bytes]
) -> None:
    """Add an entry whose bytes are packed already. zipfile has no call for this."""
    entry.header_offset = file.tell()
    file.write(entry.FileHeader())
    for start in range(0, entry.compress_size, 1 << 20):
        file.write(packed.read(min(1 << 20, entry.compress_size - start)))
    target.filelist.append(entry)
    target.start_dir = file.tell()


def _pack(name: str, content: Content, packed: IO[bytes]) -> zipfile.ZipInfo:
    """Compress a part into a file, and return the entry that describes it."""
    if isinstance(content, Element):
        content = xml_bytes(content)
    chunks = iter([content]) if isinstance(content, bytes) else content
    entry = zipfile.ZipInfo(name)
    entry.compress_type, entry.CRC = zipfile.ZIP_DEFLATED, 0
    entry.external_attr = 0o600 << 16
    compressor = zlib.compressobj(level=1, wbits=-zlib.MAX_WBITS)

    def compress(chunk: bytes) -> None:
        entry.file_size += len(chunk)
        entry.CRC = zlib.crc32(chunk, entry.CRC)
        packed.write(compressor.compress(chunk))

    # One chunk is compressed, which needs no GIL, while the next is being made.
    with ThreadPoolExecutor(1) as packer:
        packing = packer.submit(compress, b"")
        for chunk in chunks:
            packing.result()
            packing = packer.submit(compress, chunk)
        packing.result()
    packed.write(compressor.flush())
    entry.compress_size = packed.tell()
    return entry
