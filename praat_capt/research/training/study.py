"""Train and test on a user's tokens, as the papers do on theirs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tqdm import tqdm

from praat_capt.errors import UsageError
from praat_capt.research.evaluation import protocols
from praat_capt.research.evaluation.protocols import Split
from praat_capt.research.evaluation.tokens import Token
from praat_capt.research.training import fitting
from praat_capt.research.training.recipes import Recipe

_FEWEST_TOKENS = {"vowel": 20, "aspiration": 20, "proficiency": 6}
_FEW_TOKENS = 2000


@dataclass(frozen=True)
class Method:
    recipe: Recipe
    grid_search: bool
    class_weights: bool

    def train(self, tokens: Sequence[Token], seed: int) -> fitting.Trained:
        """A search holds out some of these same speakers, so it never sees the tested ones."""
        recipe = self.recipe
        if self.grid_search:
            if len({token.speaker for token in tokens}) < 2:
                raise UsageError("--grid-search needs at least three speakers. Leave it out.")
            validation = protocols.held_out(tokens, seed)
            recipe = fitting.search(recipe, validation, seed, self.class_weights)
        return fitting.fit(recipe, tokens, seed, self.class_weights)

    def test(self, splits: Sequence[Split], seed: int) -> list[list[Token]]:
        """Each split's tested tokens, answered by a model of its other tokens."""
        progress = tqdm(splits, f"Testing {self.recipe.name}", leave=False, disable=None)
        return [fitting.predict(self.train(known, seed), new) for known, new in progress]

    def held_out(self, tokens: Sequence[Token], seed: int) -> list[Token]:
        """A fifth of the speakers, answered. Where that is quick and few, each fifth in turn."""
        if len(tokens) > _FEW_TOKENS or "epochs" in self.recipe.settings:
            splits = [protocols.held_out(tokens, seed)]
        else:
            splits = protocols.folds(tokens, 5, seed)
        return [token for run in self.test(splits, seed) for token in run]


def check(recipe: Recipe, tokens: Sequence[Token]) -> None:
    """Refuse tokens that nothing could be learnt from, or that no test would mean anything on."""
    usable = [token for token in tokens if token.examples]
    labels = Counter(token.label for token in usable)
    fewest = max(_FEWEST_TOKENS[recipe.task], 2 * len(labels))
    if len({token.speaker for token in usable}) == 1:
        raise UsageError(
            f"All the labelled tokens are from one speaker, {usable[0].speaker}, so a model could "
            "not be tested on another. Add recordings of other speakers."
        )
    if len(labels) == 1:
        kind = f"level by {recipe.levels_from}" if recipe.task == "proficiency" else "label"
        raise UsageError(
            f'Every token has the same {kind}, "{usable[0].label}", so there is only one class. '
            "Give tokens of at least two."
        )
    if len(usable) < fewest:
        raise UsageError(
            f"Too few labelled tokens: {len(usable)}, with {len(labels)} different labels. "
            f"Label at least {fewest}."
        )
