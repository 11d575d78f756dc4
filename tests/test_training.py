import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from core.experiment import OptionError
from core.limits import Profile
from core.reasoning.recipes import batches, learner
from core.reasoning.tasks import TASKS, UNLABELLED, Chapter, Parity
from core.reasoning.window import MODELS, WINDOW, WindowParams
from core.training.models import GRU, Decoder, initialise
from core.training.probes import beliefs
from core.training.trainer import ScheduledAdam, generator


def test_the_gru_has_torchs_outputs_and_gradients():
    ours = GRU(vocabulary=5, width=6).double()
    initialise(ours, generator(0), 1.0)
    stock = torch.nn.GRU(6, 6, batch_first=True).double()
    pairs = list(
        zip(stock.parameters(), (ours.drive.weight, ours.echo.weight, ours.drive.bias, ours.echo.bias), strict=True)
    )
    for theirs, mine in pairs:
        theirs.data = mine.data.clone()
    tokens = torch.randint(5, (3, 9, 2), generator=generator(1))
    got, want = ours(tokens), ours.head(stock(ours.embed(tokens))[0])
    (got.sin().sum() + want.sin().sum()).backward()
    torch.testing.assert_close(got, want)
    for theirs, mine in pairs:
        torch.testing.assert_close(mine.grad, theirs.grad)


def test_a_decoder_layer_equals_torchs_encoder_layer():
    ours = Decoder(vocabulary=5, width=16)
    initialise(ours, generator(0), 1.0)
    attention, mlp = ours.velocities
    stock = torch.nn.TransformerEncoderLayer(16, 2, 32, dropout=0, batch_first=True, norm_first=True)
    stock.self_attn.in_proj_weight.data = torch.cat([layer.weight for layer in attention.qkv])
    for theirs, mine in ((stock.self_attn.out_proj, attention.mix), (stock.linear1, mlp[1]), (stock.linear2, mlp[3])):
        theirs.load_state_dict(mine.state_dict())
    streams = ours.streams(torch.randint(5, (3, 7, 1), generator=generator(1)))
    mask, normed = torch.nn.Transformer.generate_square_subsequent_mask(7), attention.norm(streams[0])
    torch.testing.assert_close(streams[-1], stock(streams[0], mask))
    _, weights = stock.self_attn(normed, normed, normed, attn_mask=mask, average_attn_weights=False)
    torch.testing.assert_close(attention.weights(streams[0]), weights)


def test_computing_only_the_last_hop_changes_nothing():
    network, tokens = Decoder(5, 16, layers=3), torch.randint(5, (3, 7, 1), generator=generator(1))
    initialise(network, generator(0), 1.0)
    torch.testing.assert_close(network(tokens, last_only=True), network(tokens)[:, -1:])


def test_scheduled_adam_equals_torchs_adam_with_clipping():
    ours = torch.nn.Linear(4, 3)
    stock, data = copy.deepcopy(ours), torch.randn(8, 4, generator=generator(0))
    mine, theirs = ScheduledAdam(ours, 0.01, steps=50), torch.optim.Adam(stock.parameters(), betas=(0.9, 0.98))
    for step in range(50):
        theirs.param_groups[0]["lr"] = 0.01 * min((step + 1) / 20, 1, (50 - step) / 20)
        for model, optimiser in ((ours, mine), (stock, theirs)):
            optimiser.zero_grad()
            model(data).square().sum().backward()
            if model is stock:
                torch.nn.utils.clip_grad_norm_(stock.parameters(), 1)
            optimiser.step()
    torch.testing.assert_close(ours.weight, stock.weight)


@pytest.mark.parametrize("model", MODELS)
def test_one_causal_pass_equals_one_pass_for_each_prefix(model):
    task = Chapter(0.5, 12)
    network = learner(model, task, 12, 16, 1, 0).network
    tokens = task.draw(np.random.default_rng(0), 5, 12).tokens
    one_by_one = np.stack([beliefs(network, tokens[:, :end])[:, -1] for end in range(1, 14)], axis=1)
    np.testing.assert_allclose(beliefs(network, tokens), one_by_one, atol=1e-6)


@pytest.mark.parametrize("name", TASKS)
def test_training_labels_have_the_prior_share_of_yes(name):
    stream = batches(TASKS[name](0.2, 16), 16, seed=11)
    labels = np.concatenate([next(stream).labels for _ in range(200)])
    assert labels[labels != UNLABELLED].mean() == pytest.approx(0.2, abs=0.015)


@pytest.mark.parametrize("name", TASKS)
def test_the_bayes_answer_is_calibrated(name):
    task = TASKS[name](0.3, 14)
    chains = task.draw(np.random.default_rng(5), 60_000, 14)
    exact = task.bayes(chains).round(9)
    for hop in (0, 1, 2, 6, 10, 14):
        for value in np.unique(exact[:, hop]):
            outcomes = chains.labels[exact[:, hop] == value, hop]
            assert abs(outcomes.mean() - value) <= 5 * np.sqrt(value * (1 - value) / len(outcomes)) + 2 / len(outcomes)


def test_a_chain_in_words_leads_to_its_label():
    task = Parity(0.5, 9)
    chains = task.draw(np.random.default_rng(0), 20, 9)
    for tokens, labels in zip(chains.tokens, chains.labels, strict=True):
        words = task.words(tokens)
        assert labels[-1] == (words.count("flip") + words.count("start at yes")) % 2


UNTUNED = [(0.15, 101), (0.3, 102), (0.5, 103), (0.7, 104), (0.85, 105), (0.15, 1024)]  # the last kills plain ReLUs


@pytest.mark.parametrize(("prior", "seed"), UNTUNED)
def test_on_parity_the_feed_forward_net_returns_to_the_prior(prior, seed):
    found = WINDOW.run(model="ffn", prior=prior, seed=seed).latest["ffn"].analysis
    assert found.belief[:2].min() > 0.9
    assert found.belief[-1] == pytest.approx(prior, abs=0.05)
    assert found.regime == "returns-to-prior"


@pytest.mark.parametrize(("prior", "seed"), UNTUNED)
def test_on_parity_a_gru_trained_on_16_hops_is_right_at_320(prior, seed):
    reading = WINDOW.run(model="gru", hops=16, test_hops=320, prior=prior, seed=seed).latest["gru"]
    assert (len(reading.analysis.belief), reading.accuracy, reading.analysis.regime) == (321, 1, "holds-truth")


def test_the_relay_follows_its_closed_form():
    table = WINDOW.run(task="relay", prior=0.2, seed=106).tables["belief"]
    np.testing.assert_allclose(table["bayes"], 0.2 + 0.8 * 0.9 ** table["hop"])
    assert (table["p_yes"] - table["bayes"]).abs().groupby(table["model"]).mean().max() < 0.05


def test_clues_give_the_rise_and_fall():
    for reading in WINDOW.run("rise-and-fall", seed=107).latest.values():
        assert reading.analysis.belief.argmax() in (9, 10)
        assert reading.analysis.regime == "returns-to-prior"


def test_the_reversed_link_is_learned():
    assert WINDOW.run(task="chain", seed=108).tables["models"]["accuracy"].min() > 0.98


def test_the_chapters_task_is_memorised_and_not_learned():
    models = WINDOW.run("chapter", seed=109).tables["models"]
    assert models["train_accuracy"].min() > 0.85
    assert models["accuracy"].between(0.43, 0.57).all()
    assert (models["regime"] == "never-learned").all()


def test_trainings_at_once_give_the_numbers_of_each_alone():
    def curves(seed, model="all"):
        return WINDOW.run(seed=seed, model=model, steps=60, hops=8).tables["belief"]

    alone = [curves(1), curves(2)]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(curves, (1, 2)))
    assert all(one.equals(other) for one, other in zip(alone, together, strict=True))
    assert not alone[0].equals(alone[1])
    assert curves(1, "ffn")["p_yes"].tolist() == alone[0].query("model == 'ffn'")["p_yes"].tolist()


def test_the_feed_forward_curve_stops_where_its_inputs_do():
    table = WINDOW.run(hops=4, test_hops=9, steps=5).tables["belief"]
    assert table.groupby("model")["hop"].max().to_dict() == {"gru": 9, "decoder": 9, "ffn": 4}


@pytest.mark.parametrize("settings", [{"hops": 65}, {"hops": 64, "steps": 3000}])
def test_the_engine_holds_the_shared_limits(settings):
    params = WindowParams.parse(settings)
    with pytest.raises(OptionError, match="yonglin command"):
        WINDOW.finish(params, Profile.SHARED)


def test_threads_change_no_number(monkeypatch):
    in_turn = WINDOW.run(steps=50, hops=8, seed=77).tables["belief"]
    monkeypatch.setenv("YONGLIN_PROFILE", "local")
    assert WINDOW.run(steps=50, hops=8, seed=77).tables["belief"].equals(in_turn)
