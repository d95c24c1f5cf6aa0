from otree.api import Bot, expect

from welcome import Consent


class PlayerBot(Bot):
    def play_round(self):
        expect("for taking part", "in", self.html)
        yield Consent, dict(consent=True)
