"""What each thing that the evaluation measures counts for, as fitted to games between bots.

`python -m benchmarks.battle_fitting` prints these two tables afresh.
"""

# A side should gain so much of each. They are in the order of the names in `records.py`.
# - "distant objectives" takes back part of a lead at disputed ones, while there is time to lose it.
# - A charge is "first" if no enemy can go before it, "avoidable" if its target can still move, and
#   otherwise "sure".
# - "charges in prospect" go by how near each enemy is, and "might" only by the time that is left.
# - "goes in hand" are this turn's, of the formations that are near an enemy.
WEIGHTS = {
    "objectives": 1,
    "distant objectives": -0.472,
    "first charge": 0.618,
    "sure charges": 0.593,
    "avoidable charges": 0.476,
    "first charge next turn": 0.445,
    "sure charges next turn": 0.0872,
    "avoidable charges next turn": 0.0828,
    "charges in prospect": 0.9,
    "might": 0.388,
    "shots": 0.627,
    "later shots": 0.156,
    "shots in prospect": 1.39,
    "goes in hand": 0.106,
}
# The square of the lead that makes a side e times as likely to win as another is the sum of so much
# of the variance of the objectives, of this turn's charges, of the fights and shots in prospect,
# and of a fight in every go that is left.
SPREADS = {
    "objectives": 2.99,
    "charges": 0.283,
    "prospects": 0.0826,
    "goes": 0.00248,
}
