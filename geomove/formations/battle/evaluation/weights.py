"""What each thing that the evaluation measures counts for, as fitted to games between bots.

`python -m benchmarks.battle_fitting` prints these two tables afresh.
"""

# A side should gain so much of each. They are in the order of the names in `records.py`.
# - A charge is "first" if no enemy can go before it, "avoidable" if its target can still move, and
#   otherwise "sure".
# - "charges in prospect" go by how near each enemy is, and "might" only by the time that is left.
#   Might is for a long run of fights, so it counts only the bases that outlast a defeat.
# - "goes in hand" are this turn's, of the formations that are near an enemy.
WEIGHTS = {
    "objectives": 1,
    "first charge": 0.392,
    "sure charges": 0.453,
    "avoidable charges": 0.25,
    "first charge next turn": 0.395,
    "sure charges next turn": 0.238,
    "avoidable charges next turn": 0,
    "charges in prospect": 0.763,
    "might": 1,
    "shots": 0.674,
    "later shots": 0.134,
    "shots in prospect": 1.73,
    "goes in hand": 0.0983,
}
# The square of the lead that makes a side e times as likely to win as another is the sum of so much
# of the variance of the objectives, of this turn's charges, of the fights and shots in prospect,
# and of a fight in every go that is left.
SPREADS = {
    "objectives": 0.523,
    "charges": 0.379,
    "prospects": 0.195,
    "goes": 0.0209,
}
