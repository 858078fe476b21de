"""python -m data.recipes.pharma"""

import egraph
from data.recipes.bundling import bundle, options
from egraph import corpora
from egraph.training.loop import headline_scores

if __name__ == "__main__":
    arguments = options("pharma").parse_args()
    phee = corpora.load("phee", source=arguments.source, split=1)
    egraph.train(phee["train"], phee["dev"], arguments.run, resume=True)
    bundle(
        arguments,
        phee["dev"],
        lambda parser: {"PHEE split 1 test": headline_scores(parser, phee["test"])},
        title="egraph pharma",
        domain="drug effects in English medical case reports",
        about="Trained on the training part of TextEE's split 1 (Huang et al. 2024) of PHEE (Sun et al. 2022, MIT "
        "licence). Every training sentence has an event, so it finds one in almost any sentence: give it text about "
        "drugs and their effects. It is not a medical device.",
    )
