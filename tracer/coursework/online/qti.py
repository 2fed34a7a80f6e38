"""The XML of a Canvas quiz whose one group draws a question with many blanks."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element, indent, tostring

_MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_SETTINGS = "http://canvas.instructure.com/xsd/cccv1p0"
_QUESTIONS = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_FEEDBACK = "general_fb"


class Item(NamedTuple):
    """`text` and `feedback` are HTML. `right` has the texts that each blank accepts."""

    title: str
    text: str
    right: Mapping[str, Sequence[str]]
    feedback: str


def package(
    name: str, title: str, points: str, items: Sequence[Item], images: Mapping[str, bytes]
) -> dict[str, bytes]:
    """The zip's files, by their paths."""
    questions, settings = f"{name}/{name}.xml", f"{name}/assessment_meta.xml"
    trees = {
        "imsmanifest.xml": _manifest(name, questions, settings, list(images)),
        questions: _questions(name, title, points, items),
        settings: _settings(name, title, points),
    }
    for tree in trees.values():
        indent(tree, " ")
    written = {path: tostring(tree, "UTF-8", xml_declaration=True) for path, tree in trees.items()}
    return {**written, **images}


def _tag(path: str, /, *content: Element | str, **attributes: str) -> Element:
    """Slashes nest elements. The content and the attributes go to the innermost."""
    outer, _slash, inner = path.partition("/")
    if inner:
        return _tag(outer, _tag(inner, *content, **attributes))
    element = Element(outer, attributes)
    element.text = "".join(part for part in content if isinstance(part, str))
    element.extend(part for part in content if isinstance(part, Element))
    return element


def _manifest(name: str, questions: str, settings: str, images: Sequence[str]) -> Element:
    def resource(identifier: str, kind: str, path: str) -> Element:
        file = _tag("file", href=path)
        return _tag("resource", file, identifier=identifier, type=kind, href=path)

    needs = _tag("dependency", identifierref=f"{name}_meta")
    resources = (
        _tag(
            "resource", _tag("file", href=questions), needs, identifier=name, type="imsqti_xmlv1p2"
        ),
        resource(f"{name}_meta", _SETTINGS_TYPE, settings),
        *(resource(f"{name}_image{k}", "webcontent", path) for k, path in enumerate(images, 1)),
    )
    return _tag(
        "manifest",
        _tag("metadata", _tag("schema", "IMS Content"), _tag("schemaversion", "1.1.3")),
        _tag("organizations"),
        _tag("resources", *resources),
        identifier=f"{name}_manifest",
        xmlns=_MANIFEST,
    )


def _settings(name: str, title: str, points: str) -> Element:
    values = {
        "title": title,
        "description": "",
        "quiz_type": "assignment",
        "points_possible": points,
        "shuffle_answers": "false",
        "allowed_attempts": "1",
    }
    return _tag("quiz", *(_tag(*pair) for pair in values.items()), identifier=name, xmlns=_SETTINGS)


def _questions(name: str, title: str, points: str, items: Sequence[Item]) -> Element:
    draw = _tag("selection_number", "1"), _tag("selection_extension/points_per_item", points)
    group = _tag(
        "section",
        _tag("selection_ordering/selection", *draw),
        *(_item(f"{name}_{k}", points, item) for k, item in enumerate(items, start=1)),
        ident=f"{name}_group",
        title=title,
    )
    root = _tag("section", group, ident="root_section")
    return _tag(
        "questestinterop", _tag("assessment", root, ident=name, title=title), xmlns=_QUESTIONS
    )


def _item(ident: str, points: str, item: Item) -> Element:
    facts = {"question_type": "fill_in_multiple_blanks_question", "points_possible": points}
    fields = (
        _tag("qtimetadatafield", _tag("fieldlabel", label), _tag("fieldentry", entry))
        for label, entry in facts.items()
    )
    numbers = map(str, count(1001))
    labels = {blank: {next(numbers): t for t in texts} for blank, texts in item.right.items()}
    return _tag(
        "item",
        _tag("itemmetadata/qtimetadata", *fields),
        _tag("presentation", _html(item.text), *(_response(*pair) for pair in labels.items())),
        _tag("resprocessing", *_marking(labels)),
        _tag("itemfeedback", _tag("flow_mat", _html(item.feedback)), ident=_FEEDBACK),
        ident=ident,
        title=item.title,
    )


def _html(text: str) -> Element:
    return _tag("material/mattext", text, texttype="text/html")


def _response(blank: str, labels: Mapping[str, str]) -> Element:
    """Canvas accepts every label that a blank lists."""
    listed = (
        _tag("response_label", _tag("material/mattext", text, texttype="text/plain"), ident=ident)
        for ident, text in labels.items()
    )
    named, choices = _tag("material/mattext", blank), _tag("render_choice", *listed)
    return _tag("response_lid", named, choices, ident=f"response_{blank}")


def _marking(labels: Mapping[str, Mapping[str, str]]) -> Iterator[Element]:
    yield _tag("outcomes/decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    shown = _tag("displayfeedback", feedbacktype="Response", linkrefid=_FEEDBACK)
    yield _tag("respcondition", _tag("conditionvar/other"), shown, **{"continue": "Yes"})
    for blank, (key, *_others) in labels.items():
        yield _tag(
            "respcondition",
            _tag("conditionvar/varequal", key, respident=f"response_{blank}"),
            _tag("setvar", f"{100 / len(labels):.10g}", action="Add", varname="SCORE"),
        )
