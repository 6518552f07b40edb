"""The XML parts of a .docx or an .odt file."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

MAX_XML_BYTES = 30_000_000


class Archive:
    """A zipped document. Its parts together may unpack to `MAX_XML_BYTES`."""

    def __init__(self, zipped: ZipFile) -> None:
        self._zipped = zipped
        self._room = MAX_XML_BYTES
        self.names = frozenset(zipped.namelist())

    def part(self, *paths: str) -> Element:
        """The first of these parts that exists, without namespaces; an empty element if none does."""
        path = next((path for path in paths if path in self.names), None)
        if path is None:
            return Element("absent")
        with self._zipped.open(path) as file:
            xml = file.read(self._room + 1)
        self._room -= len(xml)
        if self._room < 0:
            raise LimitError(Message("documents.unpacks_too_large", limit=MAX_XML_BYTES))
        if b"<!ENTITY" in xml.replace(b"\0", b""):
            raise InputError(Message("documents.entities"))
        root = ElementTree.fromstring(xml)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        return root
