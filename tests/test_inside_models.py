"""Interventions, scratchpads, layers and induction heads. No seed here was used to choose a recipe."""

import numpy as np
import pytest
from oracles import Reference
from scipy import stats

from core import recordings
from core.beliefs.statistics import t_test
from core.reasoning import layers, recipes, shelf
from core.reasoning.induction import INDUCTION, induction_score
from core.reasoning.intervene import INTERVENE
from core.reasoning.perturb import PERTURB
from core.reasoning.prior_sweep import PRIOR_SWEEP
from core.reasoning.scratchpad import GAME, SAMPLING, SCRATCHPAD
from core.reasoning.tasks import TASKS
from core.reasoning.window import CHAPTER_64, WINDOW
from core.training.probes import beliefs


def test_the_chapters_t_table():
    ref = Reference("t_table")
    for row, expected in zip(ref.rows, ref.expected["rows"], strict=True):
        ref.close(
            t_test(row["mean"], row["sd"], row["positions"]), [expected["t_at_positions"], expected["p_at_positions"]]
        )


@pytest.mark.parametrize("name", TASKS)
def test_a_break_changes_one_hop_and_the_exact_answer_there(name):
    task, rng = TASKS[name](0.5, 12), np.random.default_rng(3)
    chains = task.subjects(rng, 50, 12)
    for hop in task.breakable(12):
        tokens = task.broken(rng, chains.tokens, np.broadcast_to(np.arange(13) == hop, (50, 13)))
        assert ((tokens != chains.tokens).any(-1) == (np.arange(13) == hop)).all()
        if name in ("chain", "chapter"):
            assert (task.bayes(type(chains)(tokens, chains.labels, chains.truth))[:, hop] == 0).all()


def test_on_chain_every_break_is_noticed():
    assert INTERVENE.run(task="chain", seed=201).tables["effects"]["effect"].min() > 0.7


def test_on_the_chapters_task_effects_are_noise_and_the_tests_agree_with_scipy():
    run = INTERVENE.run("chapter", seed=202)
    effects = run.tables["effects"]
    assert (effects["effect"].abs() <= effects["noise"]).mean() > 0.97
    for test in run.tests():
        inside = (run.breaks >= test["first_hop"]) & (run.breaks <= test["last_hop"])
        theirs = stats.ttest_1samp(run.effects[test["model"]].final[:, inside].mean(1), 0)
        assert (test["t"], test["p"], test["n"]) == pytest.approx((theirs.statistic, theirs.pvalue, 128))
    first, row = run.effects["gru"].final[:, 0], effects.iloc[0]
    assert (row["low"], row["high"]) == pytest.approx(stats.ttest_1samp(first, 0).confidence_interval())


def test_interventions_reuse_the_windows_models_and_show_its_window(monkeypatch):
    window = WINDOW.run(seed=203).latest["ffn"].analysis.window
    monkeypatch.setattr(recipes, "learner", None)
    run = INTERVENE.run(seed=203)
    cells = run.tables["map"]
    assert cells.query("readout < hop")["effect"].abs().max() < 1e-6
    assert cells.query("model == 'gru' and readout >= hop")["effect"].min() > 0.95
    assert cells.query("model == 'ffn' and effect > 0.25")["readout"].max() == pytest.approx(window[-1], abs=1)

    ends = PERTURB.run(seed=203).tables["ends"].set_index(["model", "condition"])["shift"]
    assert abs(ends["ffn", "misreported"]) < 0.05
    assert ends["gru", "misreported"] == pytest.approx(-0.5, abs=0.07)
    assert (
        PERTURB.run(seed=203, misreport=0, noise=0).tables["ends"].query("condition != 'shuffled'")["shift"] == 0
    ).all()


def test_the_plateau_follows_the_prior_except_for_the_gru():
    runs = PRIOR_SWEEP.run(seed=204).tables["runs"]
    assert (runs.query("model == 'ffn'").eval("plateau - prior").abs() < 0.06).all()
    assert runs.query("model == 'gru'")["plateau"].median() > 0.95


def test_the_recording_is_of_the_declared_run():
    for run in recordings.load("chapter-64")["runs"].values():
        assert CHAPTER_64.items() <= run["params"].items()


def test_a_recording_can_be_made_again(tmp_path, monkeypatch):
    monkeypatch.setitem(recordings.SCRIPTS, "small", [("one", "home", {"steps": 2}, ("steps",))])
    path = recordings.record("small", lambda experiment, params: experiment.finish(params), tmp_path)
    assert '"step":2' in path.read_text(encoding="utf-8")


def test_the_ball_follows_the_swaps():
    tokens, balls = GAME.play(np.random.default_rng(0), 30, 10)
    for game, truth in zip(tokens, balls, strict=True):
        cups = [cup == game[0] for cup in range(5)]
        for first, second in GAME.pairs(game[1:]):
            cups[first], cups[second] = cups[second], cups[first]
        assert cups.index(True) == truth[-1]


@pytest.mark.parametrize("seed", [205, 206, 207])
def test_a_scratchpad_wins_and_sampled_errors_compound(seed):
    last = SCRATCHPAD.run(seed=seed).tables["accuracy"].query("hop == 16").set_index("mode")["accuracy"]
    assert last["scratchpad"] >= 0.95
    assert last["direct"] < 0.5
    found = SAMPLING.run(seed=seed, temperature=3).summary
    assert found["largest_gap_to_law"] < 0.07
    assert found["final_accuracy"] < 0.4


def test_the_last_point_of_the_path_is_the_models_own_output():
    run = layers.LAYERS.run(seed=208, game=3)
    networks, _ = shelf.get(run.params.key(layers.TrainingParams))
    for model, network in networks.items():
        output = beliefs(network, layers.held_out(208)[0])[2]
        np.testing.assert_allclose([path[-1] for path in run.passages[model].paths], output[[2, 14]], atol=1e-6)
    np.testing.assert_allclose(run.passages["decoder"].paths[1][-1], layers.PRIOR, atol=0.1)
    assert run.passages["decoder"].in_truth[-1, 2] > 0.8
    still = layers.LAYERS.run(seed=208, eta=0).passages["decoder"]
    assert (still.strides[0] == 0).all()


def test_the_induction_score_of_a_perfect_head_is_1():
    attention = np.eye(5)[[0, 0, 0, 1, 2]][None, None, None]  # in A B C A B, the second A looks at B, and B at C
    assert induction_score(attention, np.array([[0, 1, 2, 0, 1]])).item() == 1


@pytest.mark.parametrize("seed", [209, 210, 211])
def test_induction_needs_two_layers(seed):
    run = INDUCTION.run(seed=seed)
    assert run.summary["probe_accuracy"] >= 0.9
    assert "predicts “C”" in run.verdict
    assert INDUCTION.run(seed=seed, layers=1).summary["probe_accuracy"] < 0.4


def test_the_controls_fail_the_probe():
    assert INDUCTION.run("head-off", seed=212).summary["probe_accuracy"] < 0.4
    cheat = INDUCTION.run("fixed-period", seed=212).summary
    assert cheat["task_accuracy"] > 0.99
    assert cheat["probe_accuracy"] < 0.4
