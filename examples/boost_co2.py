"""Boost six cars, read a few figures from the trace, and save the solution as LaTeX."""

import tracer

cars = tracer.dataset("co2")
trace = tracer.boost(cars, "CO2", n_estimators=2, max_depth=2)

print(f"The start is the mean, {trace.init:.2f}.")
print(trace.rounds[0].residuals.round(2))
for candidate in trace.trees[0].root.candidates:
    print(f"A split on {candidate.feature} gains {candidate.gain:.2f}.")
print("After one round, the third car is at", round(trace.figures["round1.row3.prediction"], 2))

trace.save("co2_notes.tex")
