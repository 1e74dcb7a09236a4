"""What each thing that the evaluation measures counts for, as fitted to games between bots.

`python -m benchmarks.battle_fitting` prints these two tables afresh.
"""

# A side should gain so much of each, in the kernel's order. A charge is "sure" if its target
# cannot move away first, and "first" if no enemy can go at all before it.
WEIGHTS = {
    "objectives": 1.0,
    "distant objectives": -0.6,
    "first charge": 0.9,
    "sure charges": 0.7,
    "avoidable charges": 0.4,
    "first charge next turn": 0.7,
    "sure charges next turn": 0.4,
    "avoidable charges next turn": 0.25,
    "charges in prospect": 0.5,
    "shots": 0.9,
    "later shots": 0.3,
    "shots in prospect": 0.3,
    "the go": 0.1,
    "goes in hand": 0.05,
}
# The square of the lead that makes a side e times as likely to win as another is the sum of so much
# of the variance of the objectives, of this turn's charges, of the fights and shots in prospect,
# and of a fight in every go that is left.
SPREADS = {
    "objectives": 0.35,
    "charges": 0.35,
    "prospects": 0.05,
    "goes": 0.01,
}
