import egraph


def test_a_model_fits_every_structure(tiny_model, structures):
    parser = egraph.EventParser(tiny_model, precision="float32")
    assert egraph.evaluate(structures, parser.pipe(structures))["event_exact"].f1 == 100
