"""The verbs `homework` and `check`."""

from tests.support.command import ROOT, command, refusal

CO2 = ROOT / "examples" / "co2.toml"


def test_from_a_recipe_to_grades(tmp_path):
    folder, grades = tmp_path / "hw3", tmp_path / "grades.csv"
    made = command("homework", CO2, "--variants", 2, "--format", "markdown", "-o", folder)
    assert made == (0, f"Wrote 2 variants to {folder}: 13 files.\n", "")
    status, out, _ = command("check", folder, folder / "keys", "-o", grades)
    assert status == 0 and "Variant 002" in out
    assert grades.read_text("utf-8").splitlines()[1].startswith("Variant 001,24,24,")
    assert command("check", folder, folder / "keys", "-o", "-").out == grades.read_text("utf-8")
    assert "F₀" in command("show", folder / "recipes" / "variant-001.toml").out


def test_one_file_gets_its_feedback(tmp_path):
    answers = tmp_path / "answers.csv"
    answers.write_text("address,answer\ninit,175\nround1.row1.residual,55\n")
    status, out, _ = command("check", CO2, answers, "--follow-through", "0.5")
    assert status == 0 and "0.5 of 2 points" in out and "follows from the slip" in out


def test_force(tmp_path):
    arguments = ("homework", CO2, "--format", "latex", "-o", tmp_path)
    (tmp_path / "sheet.tex").write_text("mine")
    assert "--force" in refusal(*arguments)
    assert command(*arguments, "--force").status == 0


def test_refusals(tmp_path):
    assert "-o hw3" in refusal("homework", CO2)
    assert "variants must be" in refusal("homework", CO2, "--variants", "many", "-o", tmp_path)
    assert "markdown" in refusal("homework", CO2, "--format", "markdwn", "-o", tmp_path)
    assert "it is a file" in refusal("homework", CO2, "-o", CO2)
    assert "saved trace" in refusal("homework", ROOT / "tests/stored/tree.json", "-o", tmp_path)
    assert "no such file" in refusal("check", CO2, tmp_path / "answers.csv")
    assert "no answer files" in refusal("check", CO2, tmp_path)
    assert "recipe.toml" in refusal("check", tmp_path, tmp_path)


def test_a_bundled_table_is_not_taken_for_a_missing_recipe():
    assert "tracer tree co2 -o co2.toml" in refusal("step", "co2")
