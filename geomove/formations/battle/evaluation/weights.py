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
    "first charge": 0.384,
    "sure charges": 0.467,
    "avoidable charges": 0.242,
    "first charge next turn": 0.387,
    "sure charges next turn": 0.231,
    "avoidable charges next turn": 0.0412,
    "charges in prospect": 0.907,
    "might": 0.95,
    "shots": 0.724,
    "later shots": 0.341,
    "shots in prospect": 1.13,
    "goes in hand": 0.0377,
}
# The square of the lead that makes a side e times as likely to win as another is the sum of so much
# of the variance of the objectives, of this turn's charges, of the fights and shots in prospect,
# and of a fight in every go that is left.
SPREADS = {
    "objectives": 0.754,
    "charges": 0.749,
    "prospects": 0.0987,
    "goes": 0.0343,
}
