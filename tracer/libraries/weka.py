"""C4.5 release 8, as Weka's J48 runs it."""

from tracer.scoring.conventions import Conventions


class J48Conventions(Conventions):
    lesson = "c45"
    is_c45 = True
