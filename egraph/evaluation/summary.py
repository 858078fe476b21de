"""Each result that `egraph evaluate` can print, both as JSON data and as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from egraph.evaluation.calibration import calibration_error
from egraph.evaluation.counts import COUNT_HEADER, METRICS, PRESENCE, Scores, count_cells
from egraph.evaluation.gains import GAINED, error_kinds
from egraph.evaluation.labels import breakdown
from egraph.evaluation.pairing import Source
from egraph.evaluation.significance import bootstrap, mean_and_deviation, paired_test
from egraph.evaluation.structures import STRUCTURES, structure_recall
from egraph.evaluation.tables import Table

_FIGURES = ("precision", "recall", "f1")


@dataclass(frozen=True)
class Section:
    """`data` goes into the JSON object as it is."""

    data: dict[str, Any]
    tables: Sequence[Table]


def by_label(gold: Source, predicted: Source, facets: Sequence[str]) -> Section:
    counted = breakdown(gold, predicted)
    data, tables = {}, []
    for facet in dict.fromkeys(facets):
        labels = counted[facet]
        data[f"by_{facet}"] = {
            label: {metric: dict(counts) for metric, counts in metrics.items()} for label, metrics in labels.items()
        }
        for metric in ("trg_c", "arg_c") if facet == "type" else ("arg_c",):
            rows = [[label, *count_cells(metrics[metric])] for label, metrics in labels.items()]
            tables.append(Table(f"{metric} by {facet}", [facet.capitalize(), *COUNT_HEADER], rows))
    return Section(data, tables)


def errors(gold: Source, predicted: Source) -> Section:
    kinds = error_kinds(gold, predicted)
    rows = [[each.kind.description, str(each.count), *(f"{each.gain[name]:+.1f}" for name in GAINED)] for each in kinds]
    table = Table("Errors, and the F1 that fixing each kind would gain", ["Kind", "Count", *GAINED], rows)
    return Section({"errors": [each.to_dict() for each in kinds]}, [table])


def structures(gold: Source, predicted: Source) -> Section:
    recalls = structure_recall(gold, predicted)
    rows = [
        [STRUCTURES[name], f"{each.recall:.1f}" if each.gold else "–", str(each.matched), str(each.gold)]
        for name, each in recalls.items()
    ]
    table = Table("Recall on hard structures", ["Structure", "Recall", "Matched", "Gold"], rows)
    return Section({"structures": {name: dict(each) for name, each in recalls.items()}}, [table])


def calibration(gold: Source, predicted: Source) -> Section:
    found = calibration_error(gold, predicted)
    rows = [[name.capitalize(), "no confidences" if error is None else f"{error:.3f}"] for name, error in found.items()]
    return Section(
        {"calibration_error": found}, [Table("Expected calibration error", ["Confidence of", "Error"], rows)]
    )


def intervals(gold: Source, predicted: Source, samples: int, seed: int) -> Section:
    found = bootstrap(gold, predicted, samples, seed)
    rows = [
        [_name(metric), f"{each.value:.1f}", f"{each.low:.1f} to {each.high:.1f}"] for metric, each in found.items()
    ]
    table = Table(f"Bootstrap over documents, {samples} samples", ["Score", "F1", "95% interval"], rows)
    return Section({"bootstrap": {metric: asdict(each) for metric, each in found.items()}}, [table])


def paired(gold: Source, systems: Sequence[tuple[str, Source]], samples: int, seed: int) -> Section:
    (first_name, first), (second_name, second) = systems
    found = paired_test(gold, first, second, samples, seed)
    rows = [
        [_name(metric), f"{each.difference:+.1f}", f"{each.low:+.1f} to {each.high:+.1f}", f"{each.p_value:.3g}"]
        for metric, each in found.items()
    ]
    title = f"Paired test: {second_name} minus {first_name}, {samples} samples"
    table = Table(title, ["Score", "Difference in F1", "95% interval", "p"], rows)
    return Section({"paired": {metric: asdict(each) for metric, each in found.items()}}, [table])


def over_runs(runs: Sequence[Scores]) -> Section:
    spreads = mean_and_deviation(runs)
    data = {
        statistic: {metric: _each(figures, statistic) for metric, figures in spreads.items()}
        for statistic in ("mean", "deviation")
    }
    rows = [[metric, *(str(spreads[metric][figure]) for figure in _FIGURES)] for metric in METRICS]
    rows.append([_name(PRESENCE), "", "", str(spreads[PRESENCE]["accuracy"])])
    return Section(data, [Table(f"Mean ± standard deviation of {len(runs)} runs", ["Score", *COUNT_HEADER[:3]], rows)])


def _each(figures: Mapping[str, Any], statistic: str) -> dict[str, float]:
    return {figure: getattr(spread, statistic) for figure, spread in figures.items()}


def _name(metric: str) -> str:
    return f"{metric} (accuracy)" if metric == PRESENCE else metric
