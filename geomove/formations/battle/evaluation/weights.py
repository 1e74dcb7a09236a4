"""What each thing that the evaluation measures counts for, as fitted to games between bots.

`python -m benchmarks.battle_fitting` prints these two tables afresh.
"""

# A side should gain so much of each. They are in the order of the names in `records.py`.
# - "distant objectives" adds to a lead at disputed ones, while there is time to press it home.
# - A charge is "first" if no enemy can go before it, "avoidable" if its target can still move, and
#   otherwise "sure".
# - "charges in prospect" go by how near each enemy is, and "might" only by the time that is left.
# - "goes in hand" are this turn's, of the formations that are near an enemy.
WEIGHTS = {
    "objectives": 1,
    "distant objectives": 0.3,
    "first charge": 0.5,
    "sure charges": 0.5,
    "avoidable charges": 0.3,
    "first charge next turn": 0.5,
    "sure charges next turn": 0.25,
    "avoidable charges next turn": 0.1,
    "charges in prospect": 1,
    "might": 0.5,
    "shots": 0.5,
    "later shots": 0.3,
    "shots in prospect": 0.25,
    "goes in hand": 0.05,
}
# The square of the lead that makes a side e times as likely to win as another is the sum of so much
# of the variance of the objectives, of this turn's charges, of the fights and shots in prospect,
# and of a fight in every go that is left.
SPREADS = {
    "objectives": 0.19,
    "charges": 0.12,
    "prospects": 0.17,
    "goes": 0.048,
}
