"""Fixtures, and the table that ends a run."""

from pathlib import Path

import pytest
import torch

import egraph
from benchmarks.measuring import DEVICE, ROWS


@pytest.fixture(scope="session")
def news():
    """The project's own labelled sentences, mixed so that any slice is typical."""
    files = sorted((Path(__file__).parents[1] / "data" / "news").glob("*.events"))
    graphs = [graph for file in files for graph in egraph.read(file)]
    order = torch.randperm(len(graphs), generator=torch.Generator().manual_seed(0)).tolist()
    return [graphs[index].replace(id=str(number)) for number, index in enumerate(order)]


def pytest_terminal_summary(terminalreporter, config):
    session = config._benchmarksession
    others = [(each.name, each.extra_info) for each in session.benchmarks if each.extra_info]
    if not ROWS and not others:
        return
    if DEVICE.type == "cuda":
        hardware = torch.cuda.get_device_name()
    else:
        hardware = f"{torch.cpu.get_capabilities().get('cpu_name', 'CPU')}, {torch.get_num_threads()} threads"
    write = terminalreporter.write_line
    terminalreporter.section(f"egraph on {hardware}, torch {torch.__version__}")
    for name, figures in others:
        shown = (
            f"{key} {value:.4g}" if isinstance(value, float) else f"{key} {value}" for key, value in figures.items()
        )
        write(f"{name.removeprefix('test_')}: {', '.join(shown)}")
    if ROWS:
        write(
            "\nSentences a second. Presets have untrained weights, held at 1.7 subwords a word and 5 nodes a sentence."
        )
        write(
            "| Model | Precision | Yardstick | Parse | Ratio | Train | Ratio | Latency, ms | Peak MB, parse / train |"
        )
        write("| --- " * 9 + "|")
    for name, row in ROWS.items():
        cells = [name, row.get("precision", ""), f"{row['yardstick']:.1f}"]
        for task in ("parse", "train"):
            cells += [f"{row[task]:.1f}", f"{row[task] / row['yardstick']:.2f}"] if task in row else ["", ""]
        cells.append(f"{row['latency'] * 1e3:.1f}" if "latency" in row else "")
        cells.append(" / ".join(f"{row[key]:.0f}" for key in ("parse_peak", "train_peak") if key in row))
        write(f"| {' | '.join(cells)} |")
