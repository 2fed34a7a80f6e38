"""A QTI 1.2 package as Canvas imports and marks it. It shares no code with the writer."""

import re
import zipfile
from dataclasses import dataclass
from xml.etree import ElementTree

_MANIFEST = {"": "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"}
_SETTINGS = {"": "http://canvas.instructure.com/xsd/cccv1p0"}
_QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_LONGEST_TEXT = 16_384


@dataclass
class Question:
    """In `text`, each blank has become an <input>. `blanks` has their spellings, in that order."""

    title: str
    text: str
    blanks: list
    feedback: str

    def accepts(self, blank, typed):
        return typed.strip().lower() in (text.strip().lower() for text in self.blanks[blank])

    def score(self, answers):
        assert len(answers) == len(self.blanks)
        return sum(self.accepts(*pair) for pair in enumerate(answers)) / len(self.blanks)


@dataclass
class Quiz:
    """A student gets one of the `questions`."""

    title: str
    points: float
    questions: list
    images: dict


def import_quiz(path):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = ElementTree.fromstring(files.pop("imsmanifest.xml"))
    assert manifest.get("identifier")
    assert [tag.tag.partition("}")[2] for tag in manifest] == [
        *("metadata", "organizations", "resources")
    ]
    resources = {r.get("identifier"): r for r in manifest.iterfind("resources/resource", _MANIFEST)}
    paths = {name: r.find("file", _MANIFEST).get("href") for name, r in resources.items()}
    assert sorted(paths.values()) == sorted(files)
    (name,) = (name for name, r in resources.items() if r.get("type") == "imsqti_xmlv1p2")
    meta = resources[name].find("dependency", _MANIFEST).get("identifierref")
    assert (resources[meta].get("type"), resources[meta].get("href")) == (
        _SETTINGS_TYPE,
        paths[meta],
    )
    images = {r.get("href") for r in resources.values() if r.get("type") == "webcontent"}

    settings = ElementTree.fromstring(files[paths[meta]])
    assessment = ElementTree.fromstring(files[paths[name]]).find("assessment", _QTI)
    assert settings.get("identifier") == assessment.get("ident")
    assert settings.findtext("quiz_type", None, _SETTINGS) == "assignment"
    (group,) = assessment.find("section[@ident='root_section']", _QTI)
    # Classic would give the items of a plain section in a group to every student.
    assert group.find("section", _QTI) is None
    selection = group.find("selection_ordering/selection", _QTI)
    assert selection.findtext("selection_number", None, _QTI) == "1"
    points = float(selection.findtext("selection_extension/points_per_item", None, _QTI))
    assert points == float(settings.findtext("points_possible", None, _SETTINGS))
    items = group.findall("item", _QTI)
    assert len({item.get("ident") for item in items}) == len(items)
    questions = [_question(item, images) for item in items]
    title = settings.findtext("title", None, _SETTINGS)
    return Quiz(title, points, questions, {image: files[image] for image in images})


def _question(item, images):
    fields = item.iterfind("itemmetadata/qtimetadata/qtimetadatafield", _QTI)
    facts = {label.text: entry.text for label, entry in fields}
    assert facts["question_type"] == "fill_in_multiple_blanks_question"
    text = item.findtext("presentation/material/mattext[@texttype='text/html']", None, _QTI)
    assert len(text) <= _LONGEST_TEXT
    feedback = item.findtext(
        "itemfeedback[@ident='general_fb']/flow_mat/material/mattext", "", _QTI
    )
    for source in re.findall(r'<img src="([^"]*)"', text + feedback):
        assert source.removeprefix("$IMS-CC-FILEBASE$/") in images - {source}

    responses = item.findall("presentation/response_lid", _QTI)
    labels = dict(map(_labels, responses))
    idents = [ident for own in labels.values() for ident in own]
    assert len(idents) == len(set(idents)) == len(item.findall(".//response_label", _QTI))
    _check_marking(item.find("resprocessing", _QTI), labels)
    # Whatever looks like a blank must be one, and each must stand once.
    in_text = re.findall(r"\[([\w.-]+)\]", text)
    assert sorted(in_text) == sorted(labels)
    blanks = [list(labels[name].values()) for name in in_text]
    return Question(item.get("title"), re.sub(r"\[[\w.-]+\]", "<input>", text), blanks, feedback)


def _labels(response):
    name = response.findtext("material/mattext", None, _QTI)
    assert response.get("ident") == f"response_{name}"
    listed = response.iterfind("render_choice/response_label", _QTI)
    return name, {one.get("ident"): one.findtext("material/mattext", None, _QTI) for one in listed}


def _check_marking(marking, labels):
    outcomes, general, *conditions = marking
    assert outcomes.find("decvar[@varname='SCORE'][@maxvalue='100']", _QTI) is not None
    assert general.get("continue") == "Yes" and general.find("conditionvar/other", _QTI) is not None
    assert general.find("displayfeedback", _QTI).get("linkrefid") == "general_fb"
    for (name, own), condition in zip(labels.items(), conditions, strict=True):
        assert condition.findtext(f"*/varequal[@respident='response_{name}']", None, _QTI) in own
        share = condition.findtext("setvar[@action='Add'][@varname='SCORE']", None, _QTI)
        assert abs(float(share) * len(labels) - 100) < 0.01
