"""The recorder of a single tree."""

from tracer.basics.addresses import RUN
from tracer.engine.growing import GrowingTree
from tracer.engine.recorder import BaseRecorder, Lesson
from tracer.steps.runs import Round, Run


class Recorder(BaseRecorder):
    def follow(self, lesson: Lesson) -> Run:
        problem, targets = self.problem, self.problem.own_targets()
        tree = lesson(GrowingTree(self, RUN, targets, lambda: self.settings.random_state))
        return Run(problem, (Round((tree,)),), replaced=self.replaced)
