"""The recorder of a single tree."""

from tracer.basics.addresses import RUN
from tracer.engine.growing import GrowingTree
from tracer.engine.recorder import BaseRecorder, Lesson
from tracer.scoring.criteria import Targets
from tracer.steps.runs import Round, Run


class Recorder(BaseRecorder):
    def follow(self, lesson: Lesson) -> Run:
        problem, is_weighted = self.problem, self.problem.data.weights is not None
        targets = Targets(problem.y, problem.weights, is_weighted, noise=problem.noise)
        tree = lesson(GrowingTree(self, RUN, targets, lambda: self.settings.random_state))
        return Run(problem, (Round((tree,)),), replaced=self.replaced)
