"""Tables and prose as Word documents, in the plain style that journals ask for."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from belieflab.analysis.paper.exhibits import Exhibit
from belieflab.analysis.paper.prose import TO_FILL, Section, printable

TEXT_WIDTH = 453  # points: A4 less its margins


def all_tables(tables: Iterable[Exhibit], notices: Sequence[str]) -> Document:
    document = _document("Tables", notices)
    style_for = cache(partial(_cell_style, document))
    for number, exhibit in enumerate(tables, 1):
        document.add_paragraph(printable(f"Table {number}. {exhibit.caption}"), "Caption")
        _table(document, exhibit, style_for)
        if exhibit.note:
            note = document.add_paragraph()
            note.paragraph_format.space_before = Pt(4)
            note.add_run(printable(f"Note. {exhibit.note}")).font.size = Pt(9)
    return document


def methods(sections: Sequence[Section], notices: Sequence[str]) -> Document:
    document = _document("Methods", notices)
    for section in sections:
        document.add_heading(printable(section.heading), 2)
        for text in section.paragraphs:
            paragraph = document.add_paragraph()
            for place, part in enumerate(re.split(TO_FILL, printable(text))):
                font = paragraph.add_run(part).font
                font.highlight_color = WD_COLOR_INDEX.YELLOW if place % 2 else None
    return document


def _document(title: str, notices: Sequence[str]) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = title, "", ""
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(25)
    document.styles["Normal"].font.name = "Times New Roman"
    for name in ("Heading 1", "Heading 2", "Caption"):
        document.styles[name].font.color.rgb = RGBColor(0, 0, 0)
    caption = document.styles["Caption"]
    caption.font.size, caption.paragraph_format.keep_with_next = Pt(11), True
    caption.paragraph_format.space_before, caption.paragraph_format.space_after = Pt(20), Pt(4)
    document.add_heading(title, 1)
    for notice in notices:
        document.add_paragraph().add_run(printable(notice)).bold = True
    return document


def _table(document: Document, exhibit: Exhibit, style_for: Callable[[float, bool], str]) -> None:
    size, widths = exhibit.cells.fitted(TEXT_WIDTH)
    table = document.add_table(0, len(widths))
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)
    look = table._tbl.tblPr.find(qn("w:tblLook"))  # python-docx has no calls for what follows
    table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(_rules("tblBorders", "top", "bottom"))
    gap = {"w": str(round(8 * size)), "type": "dxa"}
    look.addprevious(_element("tblCellMar", _element("left", **gap), _element("right", **gap)))
    # Copying one row is many times faster than adding each through python-docx.
    pattern = table.add_row()
    pattern._tr.get_or_add_trPr().append(_element("cantSplit"))
    for cell, numeric in zip(pattern.cells, exhibit.cells.numeric, strict=True):
        [paragraph] = cell.paragraphs
        paragraph._p.style = style_for(size, numeric)  # by id: a name takes a search
        paragraph.paragraph_format.keep_with_next = exhibit.short
        paragraph.add_run(" ")
    for texts in [exhibit.cells.header, *exhibit.cells.rows]:
        row = deepcopy(pattern._tr)
        for place, text in zip(row.iter(qn("w:t")), texts, strict=True):
            place.text = printable(text)
        pattern._tr.addprevious(row)
    table._tbl.remove(pattern._tr)
    header = table.rows[0]
    header._tr.get_or_add_trPr().append(_element("tblHeader"))
    for cell in header.cells:
        cell._tc.get_or_add_tcPr().append(_rules("tcBorders", "bottom"))
        cell.paragraphs[0].paragraph_format.keep_with_next = True


def _cell_style(document: Document, size: float, numeric: bool) -> str:
    name = f"Table {'number' if numeric else 'text'} {size:g}"
    style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    style.base_style, style.font.size = document.styles["Normal"], Pt(size)
    layout = style.paragraph_format
    layout.space_before = layout.space_after = Pt(1.5)
    layout.line_spacing = 1
    layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT if numeric else WD_ALIGN_PARAGRAPH.LEFT
    return style.style_id


def _rules(tag: str, *sides: str) -> Any:
    return _element(tag, *(_element(side, val="single", sz="6") for side in sides))


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): value for k, value in attributes.items()})
    element.extend(children)
    return element
