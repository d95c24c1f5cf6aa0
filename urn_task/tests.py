from fractions import Fraction

from otree.api import Bot, SubmissionMustFail, expect

from belieflab.experiment.bots import earnings, play
from urn_task import Urns


class PlayerBot(Bot):
    def play_round(self):
        yield SubmissionMustFail(Urns)
        played = play(self, "urn_task")

        config, urns = self.session.config, played[-1][0]["view"]["urns"]
        expect(len(urns), config["urn_count"])
        prize = Fraction(str(config["urn_report_budget"])) / (4 * len(urns))
        red_balls = sum(urn["red"] for urn in urns if urn["dollar"])
        owed = prize * sum(urn["wins"] for urn in urns)
        owed += Fraction(str(config["urn_red_ball_pay"])) * red_balls
        expect(earnings(self, "urn_task"), owed)
        yield Urns
