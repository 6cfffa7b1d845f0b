"""The paper's experiment on any data: how the rules grow under each way of thresholding."""

from basketry.study.experiment import run
from basketry.study.paper import data_sets, run_paper
from basketry.study.result import Study

__all__ = ["Study", "data_sets", "run", "run_paper"]
