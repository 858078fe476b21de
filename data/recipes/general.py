"""python -m data.recipes.general"""

import egraph
from data.recipes.bundling import bundle, options
from egraph import corpora
from egraph.training.loop import headline_scores

if __name__ == "__main__":
    arguments = options("general").parse_args()
    geneva = corpora.load("geneva", source=arguments.source)
    egraph.train(geneva["train"], geneva["dev"], arguments.run, resume=True)
    bundle(
        arguments,
        geneva["dev"],
        lambda parser: {"GENEVA test": headline_scores(parser, geneva["test"])},
        title="egraph general",
        domain="general English, with FrameNet's kinds of event",
        about="Trained on GENEVA (Parekh et al. 2023, CC BY 3.0). The bundled weights come from a training file "
        "rebuilt from GENEVA's subset files, which lacks a few of its events. Every training sentence has an event "
        "and almost none has a Time or Place, so it finds events readily and leaves those two roles out.",
    )
