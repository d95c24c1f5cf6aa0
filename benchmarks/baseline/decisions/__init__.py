"""Stores the fields named in $FIELDS, $ROUNDS times. It draws nothing and scores nothing."""

import os

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models


class C(BaseConstants):
    NAME_IN_URL = "decisions"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = int(os.environ["ROUNDS"])


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    mean = models.FloatField()
    sd = models.FloatField()
    take = models.IntegerField()
    next_red = models.IntegerField()
    top_rate = models.IntegerField()


class Decide(Page):
    form_model = "player"
    form_fields = os.environ["FIELDS"].split()


page_sequence = [Decide]
