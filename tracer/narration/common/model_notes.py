"""What a trace says of a fitted model, where the model's own record leaves something out."""

from tracer.basics.sentences import Sentence, _, listed, ngettext
from tracer.data.notes import ModelNote
from tracer.narration.words import rows_phrase

_NOTES = {
    "search": _("The model is the best that the search found."),
    "class_weight": _("The rows' weights include class_weight."),
    "scale_pos_weight": _("The rows' weights include scale_pos_weight."),
    "drawn_features": _("Each tree is shown only the features that were drawn for it."),
    "no_bootstrap": _("With bootstrap=False, no tree gets a row more than once."),
    "noise_rounds": _(
        "The model goes on past the last round shown, but its α is only rounding error."
    ),
    "stopped": _("The model's round {number} was no better than chance, so it stopped."),
    "order_pruned": _(
        "The model visited the features in a random order, which can't be replayed without "
        "pruned branches. Where splits tie, that order decided."
    ),
    "order_unseeded": _(
        "The model visited the features in a random order, which can't be replayed without a "
        "seed. Where splits tie, that order decided."
    ),
    "regrown": _(
        "The model keeps no record of the branches that it pruned. They are grown again here, "
        "and a tie in them may have gone another way."
    ),
    "branches_lost": _(
        "The model keeps no record of the branches that it pruned, so the trace stops at its "
        "leaves."
    ),
    "pruning_tie": _(
        "The model's rounding error settled a tie in its pruning, so the trace stops at its leaves."
    ),
    "least_gain": _(
        "XGBoost leaves a node unsplit unless a cut that it tries gains more than 0.000001, and "
        "at least γ."
    ),
    "idle": _("XGBoost sets a tree to 0 if its whole cover is below min_child_weight."),
    "bins": _(
        "The model's {name} method sorts each feature into bins and cuts only at their edges, "
        "so it can miss the best split. Its threshold may differ from that of the marked "
        "candidate, but parts the node's rows alike."
    ),
    "best_round": _(
        "Early stopping chose round {number}. The model predicts without its later trees, which "
        "are left out here, but its importances count them."
    ),
    "importance": _("The importances here are by gain, and the model's by {name}."),
    "reloaded": _(
        "The model was loaded from a file, which keeps its trees but not the settings that grew "
        "them. Its leaves bear out the learning rate and λ. Where it stops short of a split, or "
        "passes over a better one, a limit or a method that is not known may be the cause."
    ),
}


def model_note(note: ModelNote) -> Sentence:
    facts = note.facts
    match note.topic:
        case "pipeline":
            said = _("The features are as they leave the pipeline's {steps}.")
            return said.filled(steps=listed(facts["steps"]))
        case "held_out":
            said = _(
                "For early stopping the model held out {held} of the {total} rows, which are left "
                "out here. It stopped after round {number}."
            )
            return said.filled(held=facts["held"], total=facts["total"], number=facts["number"])
        case "tied_classes":
            return ngettext(
                "The classes tie for {rows}, where rounding error makes the model pick another.",
                "The classes tie for {rows}, where rounding error makes the model pick others.",
                len(facts["rows"]),
                rows=rows_phrase(facts["rows"]),
            )
    return _NOTES[note.topic].filled(**facts)
