"""Asking the playground's Python, as the page does."""

import base64
import json
from pathlib import Path

import msgspec

from web.playground import calls
from web.playground.examples import examples_in

EXAMPLES = {
    example.name: json.loads(msgspec.json.encode(example.inputs))
    for example in examples_in(Path(__file__).parents[2] / "examples")
}
# As they come out of a PDF, with single spaces. From Mitchell, and from Tan and others.
TENNIS = """Day Outlook Temperature Humidity Wind PlayTennis
D1 Sunny Hot High Weak No
D2 Sunny Hot High Strong No
D3 Overcast Hot High Weak Yes
D4 Rain Mild High Weak Yes
D5 Rain Cool Normal Weak Yes
D6 Rain Cool Normal Strong No
D7 Overcast Cool Normal Strong Yes
D8 Sunny Mild High Weak No
D9 Sunny Cool Normal Weak Yes
D10 Rain Mild Normal Weak Yes
D11 Sunny Mild Normal Strong Yes
D12 Overcast Mild High Strong Yes
D13 Overcast Hot Normal Weak Yes
D14 Rain Mild High Strong No
"""
LOANS = """Tid Home Owner Marital Status Annual Income Defaulted Borrower
1 Yes Single 125 No
2 No Married 100 No
3 No Single 70 No
4 Yes Married 120 No
5 No Divorced 95 Yes
6 No Married 60 No
"""
ARFF = b"@relation r\n@attribute a {2,1}\n@attribute c {z,y}\n@data\n1,y\n2,z\n1,z\n"


def ask(call, inputs, *others):
    return json.loads(calls.answer(json.dumps([call, inputs, *others])))


def downloaded(inputs, name):
    return base64.b64decode(ask("download", inputs, name)["content"])


def upload(name, content):
    return {"name": name, "file": base64.b64encode(content).decode()}


def wording(parts):
    return "".join(part if isinstance(part, str) else f"[{part['field']}]" for part in parts)
