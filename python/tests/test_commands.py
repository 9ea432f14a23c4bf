import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier

import mutarank


def share_wrong(ranked, truth):
    return (ranked.predicted != truth[ranked.index]).mean()


def test_scan_gives_the_scores_of_the_command_line(payments, command_line_ranking, capsys):
    before = payments.train.copy()
    ranked = mutarank.scan(
        payments.train, payments.new, model=payments.model, labels=payments.labels
    )
    assert list(ranked.index) == list(command_line_ranking.index)
    assert list(ranked.score) == list(command_line_ranking.score)
    assert ranked.index.name == "payment"
    assert ranked.predicted.dtype == bool
    assert share_wrong(ranked.head(40), payments.truth) > 0.7
    assert payments.train.equals(before)

    progress = capsys.readouterr().err
    assert "time: at" in progress
    assert "number: amount, abroad, items, known\n  category: shop\n" in progress
    assert ranked.report._repr_html_().startswith("<iframe sandbox")
    assert pickle.loads(pickle.dumps(ranked)).report == ranked.report
    assert type(ranked.head()) is pd.DataFrame


def test_arrays_that_both_count_from_0_keep_their_own_predictions(capsys):
    x = np.random.default_rng(1).normal(size=(900, 3))
    y = np.where(x[:, 0] * x[:, 1] + x[:, 2] > 0, "10", "2")
    model = LogisticRegression().fit(x[:600], y[:600])
    ranked = mutarank.scan(x[:600], x[600:], model=model, labels=y[:600], quiet=True)
    assert list(ranked.sort_index().predicted) == list(model.predict(x[600:]))
    assert share_wrong(ranked.head(30), y[600:]) > 0.6
    assert capsys.readouterr().err == ""

    logged = model.predict_proba(x[600:])
    ranked = mutarank.scan(x[:600], x[600:], predictions=logged, labels=y[:600])
    assert list(ranked.sort_index().predicted) == list(model.predict(x[600:]))


def test_a_multiindex_a_label_column_and_coded_categories(payments, capsys):
    def shaped(rows):
        days = pd.date_range("2026-01-01", periods=len(rows))
        index = pd.MultiIndex.from_arrays([days, rows.index], names=["day", "payment"])
        return rows.assign(items=rows["items"].astype("category")).set_axis(index)

    train = shaped(payments.train.assign(fraud=payments.labels.map({True: "fraud", False: "fine"})))
    new = shaped(payments.new)
    scores = payments.scores.loc[payments.new.index, True].to_numpy()
    ranked = mutarank.scan(train, new, labels="fraud", predictions=scores, costs={"fraud": 9})
    assert ranked.index.sort_values().equals(new.index)
    assert ranked.index.names == ["day", "payment"]
    assert ranked.expected_cost.is_monotonic_decreasing
    assert list(ranked.predicted[new.index] == "fraud") == list(scores > 0.5)
    assert "category: shop, items" in capsys.readouterr().err


def test_rank_learns_from_labels_and_leaves_those_out(payments, bundle, tmp_path):
    first = mutarank.rank(bundle, payments.new, carry_columns=["at"])
    assert first["at"].equals(payments.new["at"][first.index])
    labeled = payments.truth[first.index[:60]]
    bundle.save(tmp_path / "model.bundle")
    second = mutarank.rank(
        tmp_path / "model.bundle", payments.new, predictions=payments.scores, labels=labeled
    )
    assert set(second.index) == set(first.index[60:])
    assert second.predicted.dtype == bool


def test_evaluate_has_a_row_for_each_method(payments, bundle):
    methods = mutarank.evaluate(
        bundle,
        payments.new.assign(label=payments.truth),
        methods=["default", "least-confidence"],
        goals="mistakes",
    )
    assert methods.apfd["default"] > methods.apfd["least-confidence"] + 0.05
    wrong = payments.model.predict(payments.new) != payments.truth
    assert methods.details["mistakes"] == wrong.sum()


def test_slices_name_where_it_fails(payments, bundle):
    found = mutarank.slices(bundle, payments.new, labels=payments.truth, random_labels=True)
    assert set(found.examples.iloc[0]) <= set(payments.new.index)
    assert "abroad" in found.slice.iloc[0]
    assert found.error_rate.iloc[0] > 2 * found.rest_error_rate.iloc[0]


def test_compare_asks_for_labels_and_then_decides(payments):
    open_question = mutarank.compare(payments.model, payments.truth, payments.new)
    assert open_question.verdict.item() == "not yet known"
    assert 'details["to_label"]' in open_question.summary
    asked = open_question.details["to_label"]
    answers = pd.Series(payments.model.predict(payments.new), index=payments.new.index)
    assert (answers[asked] != payments.truth[asked]).all()
    decided = mutarank.compare(answers, payments.truth, labels=payments.truth[asked])
    assert decided.verdict.item() == "better"
    assert decided.low.item() > 0


def test_check_labels_finds_flipped_ones(payments):
    labels = payments.labels.copy()
    labels.iloc[:20] = ~labels.iloc[:20]
    suspects = mutarank.check_labels(payments.train, labels=labels, repeats=1)
    assert suspects.head(20).index.isin(labels.index[:20]).sum() >= 14
    assert list(suspects.label) == list(labels[suspects.index])


def test_a_regression_gives_numbers():
    x = pd.DataFrame({"size": np.random.default_rng(2).uniform(0, 10, 500)})
    y = x["size"] ** 2
    model = LinearRegression().fit(x[:300], y[:300])
    bundle = mutarank.prepare(x[:300], model=model, labels=y[:300], task="regression", tolerance=8)
    ranked = mutarank.rank(bundle.path, x[300:], predictions=model.predict(x[300:]))
    assert np.allclose(ranked.sort_index().predicted, model.predict(x[300:]))
    assert ((ranked.predicted - y).abs()[ranked.index[:20]] > 8).all()


def test_a_models_own_threshold_counts(payments):
    x, y = payments.train[["amount"]].fillna(0), payments.labels
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.2).fit(x[:500], y[:500])
    ranked = mutarank.scan(x[:500], x[500:], model=model, labels=y[:500])
    assert list(ranked.predicted[x.index[500:]]) == list(model.predict(x[500:]))


def test_tags_come_as_columns_of_zeros_and_ones():
    x = pd.DataFrame(np.random.default_rng(3).normal(size=(400, 3)))
    y = (x > 0).astype(int).set_axis(["z", "b", "a"], axis=1)
    model = RandomForestClassifier(9, random_state=0).fit(x[:300], y[:300])
    ranked = mutarank.scan(x[:300], x[300:], model=model, labels=y[:300], task="multi-label")
    assert list(ranked.predicted.sort_index().str.contains("z")) == list(
        model.predict(x[300:])[:, 0]
    )


def test_an_error_has_the_engines_message_in_pythons_terms(payments, bundle):
    with pytest.raises(mutarank.BadInputError, match=r"^new\b.*'abroad'") as caught:
        mutarank.rank(bundle, payments.new.drop(columns="abroad"))
    assert "mutarank-" not in str(caught.value)
    with pytest.raises(ValueError, match=r"^there is no argument `no_such`$"):
        mutarank.rank(bundle, payments.new, no_such=[1, 2])


def test_a_warning_points_at_the_caller(payments):
    with pytest.warns(mutarank.MutarankWarning, match="sum") as caught:
        mutarank.compare(payments.scores * 0.9, payments.scores)
    assert caught[0].filename == __file__
